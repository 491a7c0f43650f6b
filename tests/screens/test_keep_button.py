"""Which keep the Keep button offers."""

from dataclasses import replace

import pytest

from bot.games.chickens import DICE, Chickens, keeps, rolls
from bot.games.rules import Action, Verb
from bot.strategy.chickens.smaller_keep import smaller_keep

RULES = Chickens()
START = RULES.start(10_000, frozenset(), 2, 0)


@pytest.mark.parametrize("total", [0, 5000])
def test_every_roll_with_a_choice_offers_fewer_dice_that_can_be_rolled_on_from(total):
    for roll in (roll for dice in range(1, DICE + 1) for roll in rolls(dice)):
        state = replace(START, roll=roll, total=total)
        keep = smaller_keep(state)
        assert bool(keep) == (len(keeps(roll)) > 1)
        if keep:
            assert len(keep) < len(keeps(roll)[0])
            assert Action(Verb.ROLL, keep) in RULES.actions(state)


@pytest.mark.parametrize(
    ("roll", "keep"), [("1112256", "111"), ("1223456", "1"), ("2223356", "5"), ("2345566", "5"), ("1223346", "")]
)
def test_it_is_the_one_with_the_best_prospects(roll, keep):
    assert smaller_keep(replace(START, roll=roll)) == keep


def test_it_gives_away_nothing_about_the_scores():
    state = replace(START, roll="1234445", total=300)
    desperate = replace(state, scores=(0, 10_000), last_turns=(0,))
    assert smaller_keep(state) == smaller_keep(desperate) == smaller_keep(replace(state, scores=(9000, 0)))
