"""Every sentence on why is true. The causes are checked by asking `advise` about the position without them."""

import pytest

from bot.games.chickens import dice_thrown, points
from bot.games.dice import SeededDice
from bot.games.rules import CONTINUE, default_house
from bot.strategy.advice import Position
from bot.strategy.puzzles.posing import pose
from bot.strategy.puzzles.puzzle import Reason
from bot.strategy.tournament import play
from bot.tables.players import Level
from bot.ui.features.daily.why import why
from tests.support.seen import Text


def puzzles_of(strategy, games, seats=2):
    rules = strategy.rules
    for seed in range(games):
        start = rules.start(rules.default_target, default_house(rules.house_rules), seats, 0)
        steps = list(play(strategy, start, [Level.STEADY, Level.BEGINNER, Level.STEADY], SeededDice(seed)))
        for number, step in enumerate(steps):
            if len(actions := rules.actions(step.before)) > 1:
                yield pose(strategy, steps[:number], played=actions[-1])


def held(state, action):
    return state.pot if action == CONTINUE else state.total + points(action.keep)


def advised(strategy, state, action, me, opponent):
    """What a move is worth at other scores."""
    total, dice = held(state, action), dice_thrown(state, action) if strategy.rules.key == "chickens" else None
    if action == CONTINUE or not total:
        options = strategy.advise(Position(state.target, state.house, me, opponent, 0, state.pot_dice, state.pot))
        return options.options["continue" if total else "fresh"]
    return strategy.advise(Position(state.target, state.house, me, opponent, total, dice)).options[action.verb]


def check(strategy, puzzle, other):
    state, best, reason = puzzle.state, puzzle.best, other.reason
    mine, theirs = state.scores[state.seat], state.scores[1 - state.seat]
    ours, its = held(state, best.action), held(state, other.action)
    risk, its_risk = (puzzle.rules.bust_chance(state, o.action) * o.action.throws for o in (best, other))
    low, high = sorted((round(100 * risk), round(100 * its_risk)))

    def reversed_at(score):
        return advised(strategy, state, other.action, score, score) > advised(
            strategy, state, best.action, score, score
        )

    def wins_with_nothing_on_offer():
        return 1 - strategy.advise(Position(state.target, state.house, theirs, mine + its)).options["roll"]

    true, figures = {
        Reason.OFFER: lambda: (not other.action.throws and wins_with_nothing_on_offer() > best.chance, [its]),
        Reason.BEHIND: lambda: (risk > its_risk and reversed_at(mine), [theirs - mine]),
        Reason.AHEAD: lambda: (risk < its_risk and reversed_at(mine), [mine - theirs]),
        Reason.FINISH: lambda: (risk > its_risk and reversed_at(0), [state.target - mine - ours]),
        Reason.WORTH_THE_RISK: lambda: (not other.action.throws, [100 - high, its]),
        Reason.TOO_RISKY: lambda: (not best.action.throws, [high, ours]),
        Reason.MORE_POINTS: lambda: (risk > its_risk > 0, [ours - its, low, high]),
        Reason.LESS_RISK: lambda: (
            dice_thrown(state, best.action) > dice_thrown(state, other.action),
            [its - ours, high, low],
        ),
        Reason.FREE_POINTS: lambda: (risk <= its_risk, [ours - its]),
        Reason.LONG_RUN: lambda: (ours <= its, []),
    }[reason]()
    assert true, (reason, state)
    assert Text(why(puzzle, other)).numbers == figures, (reason, state)
    assert all(figure > 0 for figure in figures)


def test_each_reason_is_true_wherever_it_is_given(solved):
    given = set()
    for strategy in (solved("pigs", ["piggyback"]), solved("chickens")):
        for puzzle in puzzles_of(strategy, games=8):
            for other in puzzle.options:
                if not puzzle.is_right(other):
                    check(strategy, puzzle, other)
                    given.add(other.reason)
    assert given >= set(Reason) - {Reason.LONG_RUN}


@pytest.mark.parametrize(("game", "house"), [("pigs", ["piggyback"]), ("chickens", [])])
def test_estimates_are_called_so_and_name_no_cause(solved, game, house):
    puzzles = [puzzle for puzzle in puzzles_of(solved(game, house), games=1, seats=3) if not puzzle.state.out]
    assert {puzzle.exact for puzzle in puzzles} == {False}
    causes = {Reason.OFFER, Reason.BEHIND, Reason.AHEAD, Reason.FINISH}
    assert causes.isdisjoint(option.reason for puzzle in puzzles for option in puzzle.options)
