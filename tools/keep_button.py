"""Measure how well Chickens can be played from its buttons alone: python tools/keep_button.py [--games N] [--seed N]

A player who knows every exact win chance, but never opens the menu, plays The Duchess in standard two-seat games.
"""

import argparse
from contextlib import closing

from bot.games.chickens import ChickensState
from bot.games.dice import SeededDice
from bot.games.rules import Action, Verb, default_house
from bot.runtime.config import cache_folder
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.chickens import ChickensStrategy
from bot.strategy.chickens.smaller_keep import smaller_keep
from bot.strategy.tournament import Score
from bot.tables.players import Level

AS_GOOD = 1e-9  # win chances this close count as equal


def on_buttons(state: ChickensState, actions: list[Action], *, keep_button: bool) -> list[Action]:
    """Return the actions that can be played without opening the menu."""
    fewer = Action(Verb.ROLL, smaller_keep(state))
    return [action for action in actions if action.keep == actions[0].keep or (keep_button and action == fewer)]


def measure(strategy: ChickensStrategy, games: int, seed: int, *, keep_button: bool) -> tuple[Score, Score]:
    """Play games from the buttons, and return how often a best move was on one, and how often the player won."""
    rules, dice = strategy.rules, SeededDice(seed)
    decisions = served = wins = 0
    for game in range(games):
        state = rules.start(rules.default_target, default_house(rules.house_rules), 2, game % 2)
        while state.winner is None:
            if state.seat == 0 and (values := strategy.values(state)):
                action = max(on_buttons(state, list(values), keep_button=keep_button), key=values.__getitem__)
                if state.roll:
                    decisions += 1
                    served += values[action] >= max(values.values()) - AS_GOOD
            else:
                action = strategy.choose(state, Level.PERFECT)
            state, _ = rules.apply(state, action, rules.draw(state, action, dice) if action.throws else "")
        wins += state.winner == 0
    return Score(served, decisions), Score(wins, games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=0)
    chosen = parser.parse_args()
    with closing(SolutionCache(cache_folder())) as cache:
        strategy = ChickensStrategy(cache)
        wait_until_ready(strategy, strategy.rules.default_target, default_house(strategy.rules.house_rules))
        for keep_button in (False, True):
            served, won = measure(strategy, chosen.games, chosen.seed, keep_button=keep_button)
            print(
                f"{'With' if keep_button else 'Without'} the Keep button: the best move is on a button after "
                f"{served.rate:.1%} of {served.games:,} rolls, and the player wins {won.rate:.1%} ± {won.margin:.1%}"
            )


if __name__ == "__main__":
    main()
