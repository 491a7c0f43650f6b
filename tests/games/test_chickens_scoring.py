"""Every roll and keep, against a plain reading of the rules that shares no code with the game."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import pytest

from bot.games.chickens import Chickens, keeps, points, rolls
from bot.games.dice import KeyedDice
from bot.games.rules import CONTINUE, Action, Happened, IllegalMove, Verb
from tests.support.chi_square import fits

CHICKENS = Chickens()
SIZES = range(1, 8)
ALL_ROLLS = ["".join(faces) for size in SIZES for faces in combinations_with_replacement("123456", size)]
THREE_OF = {"1": 1000, "2": 200, "3": 300, "4": 400, "5": 500, "6": 600}
ONE_OF = {"1": 100, "5": 50}


def plain_score(dice):
    """None if one of the dice adds nothing."""
    score = 0
    for face in set(dice):
        alike = dice.count(face)
        if alike == 6:
            score += 2 * THREE_OF[face]
        elif alike == 3:
            score += THREE_OF[face]
        elif alike < 3 and face in ONE_OF:
            score += alike * ONE_OF[face]
        else:
            return None
    return score


@cache
def handfuls(roll):
    return sorted({"".join(dice) for size in range(1, len(roll) + 1) for dice in combinations(roll, size)})


@cache
def plain_keeps(roll):
    return {dice: score for dice in handfuls(roll) if (score := plain_score(dice))}


def plain_worth(roll):
    return max(plain_keeps(roll).values(), default=0)


def position(house=(), **fields):
    return replace(CHICKENS.start(100_000, frozenset(house), 2, 0), **fields)


def test_every_roll_has_the_keeps_and_points_of_the_plain_rules():
    for roll in ALL_ROLLS:
        assert {keep: points(keep) for keep in keeps(roll)} == plain_keeps(roll), roll


def test_the_1715_rolls_have_6467_keeps_and_at_most_17_each():
    counts = [len(keeps(roll)) for size in SIZES for roll in rolls(size)]
    assert (len(counts), sum(counts), max(counts)) == (1715, 6467, 17)


def test_keeps_come_with_the_most_points_first_and_then_the_fewest_dice():
    for roll in ALL_ROLLS:
        merits = [(-plain_score(keep), len(keep)) for keep in keeps(roll)]
        assert merits == sorted(merits), roll


@pytest.mark.parametrize("house", [(), ("hot_dice",)])
def test_staying_on_any_handful_of_any_roll_banks_its_points_or_is_illegal(house):
    for roll in ALL_ROLLS:
        state = position(house, roll=roll, total=50)
        for dice in handfuls(roll):
            if dice not in plain_keeps(roll):
                with pytest.raises(IllegalMove):
                    CHICKENS.apply(state, Action(Verb.STAY, dice), "")
                continue
            after, _ = CHICKENS.apply(state, Action(Verb.STAY, dice), "")
            total, left = 50 + plain_score(dice), len(roll) - len(dice) or (7 if house else 0)
            assert (after.scores, after.pot, after.pot_dice) == ((total, 0), total if left else 0, left), (roll, dice)


@pytest.mark.parametrize("house", [(), ("hot_dice",)])
def test_any_keep_can_be_rolled_on_from_while_there_are_dice_to_roll(house):
    for roll in ALL_ROLLS:
        offered = {action.keep for action in CHICKENS.actions(position(house, roll=roll)) if action.throws}
        assert offered == {keep for keep in plain_keeps(roll) if house or keep != roll}, roll


def test_every_throw_busts_or_is_announced_at_its_best_keep():
    for roll in ALL_ROLLS:
        _, (_, event, *_) = CHICKENS.apply(position(pot=350, pot_dice=len(roll)), CONTINUE, roll)
        expected = (Happened.SCORED, plain_worth(roll)) if plain_keeps(roll) else (Happened.BUSTED, 350)
        assert (event.kind, event.points) == expected, roll


@pytest.mark.parametrize(
    ("roll", "worth"),
    [
        ("1", 100), ("5", 50), ("11", 200), ("111", 1000), ("222", 200), ("666", 600),
        ("6666", 600), ("1111", 1000), ("5555", 500), ("11111", 1000), ("33333", 300),
        ("222222", 400), ("1111111", 2000), ("123456", 150), ("1234445", 550), ("3334446", 700),
    ],
)  # fmt: skip
def test_the_values_in_the_manual(roll, worth):
    assert points(keeps(roll)[0]) == worth


def test_pairs_score_nothing():
    assert keeps("223344") == ()


@pytest.mark.parametrize(("size", "busts"), list(zip(SIZES, (4, 16, 60, 204, 600, 1440, 2520), strict=True)))
def test_the_chances_of_a_throw_come_from_counting_every_ordering(size, busts):
    orderings = Counter("".join(sorted(faces)) for faces in product("123456", repeat=size))
    assert rolls(size) == orderings
    assert sum(count for roll, count in orderings.items() if not keeps(roll)) == busts
    assert CHICKENS.bust_chance(position(pot=50, pot_dice=size), CONTINUE) == pytest.approx(busts / 6**size)


@pytest.mark.parametrize(
    ("roll", "kind"), [("2346", "bust"), ("1155", "singles"), ("22222", "triple"), ("2224446", "two_triples")]
)
def test_throws_are_told_apart_by_their_triples(roll, kind):
    assert CHICKENS.kind_of(roll) == kind


@pytest.mark.parametrize(("roll", "chance"), [("1", 1 / 6), ("5", 2 / 6), ("3", 4 / 6), ("111111", 1 / 6**6)])
def test_a_throws_rarity_is_the_chance_of_as_much_or_more_or_of_a_bust(roll, chance):
    assert CHICKENS.rarity(roll) == pytest.approx(chance)


def test_dice_thrown_with_a_secret_are_fair_and_independent():
    state = position(pot=50, pot_dice=3)
    thrown = Counter(CHICKENS.draw(state, CONTINUE, KeyedDice(bytes(32), counter)) for counter in range(10_000))
    assert fits(thrown, {roll: orderings / 6**3 for roll, orderings in rolls(3).items()})
