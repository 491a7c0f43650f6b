"""Times the strategies' calls through seeded games of perfect players, in the thread's own CPU time.

Each state is asked for its chances once, as by a click. Decisions are timed on a strategy with empty caches.
Each call's time is the least of three such runs, since a virtual machine's pauses count as CPU time too.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from statistics import fmean, median, quantiles
from time import thread_time
from typing import Any

from bot import catalog
from bot.games.dice import SeededDice
from bot.games.rules import State
from bot.runtime import config
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.strategy.protocol import Strategy
from bot.strategy.tournament import play
from bot.tables.players import Level

STATES, RUNS = 2000, 3
TABLES = (
    ("pigs", 100, ("piggyback",), 2),
    ("pigs", 100, ("piggyback",), 3),
    ("pigs", 200, ("piggyback",), 8),
    ("chickens", 10_000, (), 2),
    ("chickens", 10_000, (), 3),
    ("chickens", 10_000, (), 8),
    ("chickens", 30_000, ("hot_dice",), 8),
    ("chickens", 2000, ("hot_dice", "final_round"), 8),
)


def microseconds(call: Callable[[Any], object], states: Sequence[State]) -> list[float]:
    """Time the call on each state."""
    times = []
    for state in states:
        began = thread_time()
        call(state)
        times.append((thread_time() - began) * 1e6)
    return times


def measure(cache: SolutionCache, game: str, target: int, house: frozenset[str], seats: int) -> str:
    playing = catalog.strategies(cache)[game]
    wait_until_ready(playing, target, house)
    start, dice = playing.rules.start(target, house, seats, 0), SeededDice(1)
    states: list[State] = []
    while len(states) < STATES:
        states += [step.before for step in play(playing, start, [Level.PERFECT] * seats, dice)]

    def least(call: Callable[[Strategy[Any], State], object]) -> list[float]:
        fresh = [catalog.strategies(cache)[game] for _ in range(RUNS)]
        for strategy in fresh:
            strategy.variant(target, house)
        return list(map(min, *(microseconds(partial(call, strategy), states) for strategy in fresh)))

    chances = least(lambda strategy, state: strategy.chances(state))
    decisions = least(lambda strategy, state: strategy.choose(state, Level.PERFECT))
    return (
        f"in µs, chances: median {median(chances):.0f}, mean {fmean(chances):.0f}; decisions: mean"
        f" {fmean(decisions):.0f}, 99% within {quantiles(decisions, n=100)[-1]:.0f}, slowest {max(decisions):.0f}"
    )


if __name__ == "__main__":
    with closing(SolutionCache(config.cache_folder())) as solutions:
        for key, goal, rules, size in TABLES:
            print(
                key, goal, *rules, f"{size} seats:", measure(solutions, key, goal, frozenset(rules), size), flush=True
            )
