"""Our solvers against the values of an independent one."""

import json
from pathlib import Path

import pytest

from bot.strategy.advice import Position

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
TOLERANCE = 0.0001

pytestmark = pytest.mark.parametrize(
    ("game", "variant", "house"),
    [
        ("pigs", "piggyback_on", frozenset({"piggyback"})),
        ("pigs", "piggyback_off", frozenset()),
        ("chickens", "standard", frozenset()),
        ("chickens", "hot_dice", frozenset({"hot_dice"})),
    ],
)


def test_the_first_players_chance(solved, game, variant, house):
    for target, chance in REFERENCE[game][variant]["first"].items():
        strategy = solved(game, house, int(target))
        start = strategy.rules.start(int(target), house, seats=2, first=1)
        assert strategy.chances(start) == pytest.approx((1 - chance, chance), abs=TOLERANCE)


def test_the_worth_of_each_option(solved, game, variant, house):
    strategy, reference = solved(game, house), REFERENCE[game][variant]
    for case in reference["states"] + reference.get("offers", []):
        where = {name: value for name, value in case.items() if name in Position._fields}
        expected = {name: value for name, value in case.items() if name not in where}
        position = Position(strategy.rules.default_target, house, **where)
        strategy.check(position)
        assert strategy.advise(position).options == pytest.approx(expected, abs=TOLERANCE)
