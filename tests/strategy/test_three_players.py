"""The fitted model against an independent solver's three-player equilibrium of Pigs, which it was not fitted to."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from bot.games.rules import ROLL, STAY, State
from bot.tables.players import Level

REFERENCE = json.loads(Path(__file__).with_name("reference_three_players.json").read_text())
HOUSE = frozenset({"piggyback"})


@pytest.mark.parametrize(("target", "most_error"), [(50, 0.011), (100, 0.0065)])
def test_values_are_close_and_moves_give_next_to_nothing_away(solved, target, most_error):
    strategy, errors, costs = solved("pigs", HOUSE, target), [], []
    for scores, total, rolling, staying in REFERENCE[str(target)]:
        state = State(target=target, house=HOUSE, scores=tuple(scores), seat=0, total=total)
        truth = {ROLL: rolling, STAY: staying}
        errors += [abs(value - truth[action]) for action, value in strategy.values(state).items()]
        costs.append(max(rolling, staying) - truth[strategy.choose(state, Level.PERFECT)])
    print(f"To {target}, in points: mean error {100 * fmean(errors):.2f}, mean cost {100 * fmean(costs):.4f}")  # noqa: T201
    assert fmean(errors) <= most_error
    assert fmean(costs) <= 0.00008


@pytest.mark.parametrize("target", [50, 100])
def test_the_chances_before_the_first_throw(solved, target):
    strategy = solved("pigs", HOUSE, target)
    chances = strategy.chances(strategy.rules.start(target, HOUSE, 3, 0))
    assert chances == pytest.approx(REFERENCE["first_turn"][str(target)], abs=0.003)
