"""The review's one sentence names the cause that weighed most."""

import pytest

from bot.strategy.review import PlayerReview, Review
from bot.ui.features.review.verdict import verdict
from tests.support.sitting import BOB, Sitting

MANY, FEW = 20, 19


def player(luck=0.0, decisions=0.0, absence=0.0, choices=MANY):
    return PlayerReview(0.5, luck, decisions, absence, 1, choices, (), 0.0)


def said(table, *players):
    return verdict(table, Review(True, ((0.7, 0.3), (1, 0)), players), ["Ann", "Bob"])


@pytest.mark.parametrize(
    ("winner", "loser", "ending"),
    [
        (player(luck=0.3), player(luck=-0.2), ", and the winner's luck made the difference."),
        (player(luck=0.4), player(decisions=-0.1), ", with better luck and better decisions."),
        (player(luck=0.4), player(decisions=-0.1, choices=FEW), ", and the winner's luck made the difference."),
        (player(luck=0.6, decisions=-0.1), player(), " on luck, against better decisions."),
        (player(luck=0.6, decisions=-0.1, choices=FEW), player(), ", and the winner's luck made the difference."),
        (player(luck=0.1), player(decisions=-0.4), ", and the winner's better decisions made the difference."),
        (player(luck=0.1), player(decisions=-0.4, choices=FEW), "."),
        (player(luck=0.1), player(absence=-0.4), ", and timeouts or leaving decided it."),
        (player(luck=0.01), player(), "."),
    ],
)
def test_a_game_played_to_its_end(winner, loser, ending):
    table = Sitting(target=50).script("roll jowler+jowler").table
    assert said(table, winner, loser) == f"Ann won 60–0{ending}"


def test_a_departure_is_named_with_the_chance_that_it_gave_up():
    left = Sitting().script("roll dot+dot").leave(BOB)
    absent = Sitting().script("roll dot+dot", "stay").time_up().script("roll dot+dot", "stay").time_up()
    assert said(left.table) == "Ann won because Bob left.\nBob still had a win chance of 30%."
    assert said(absent.table) == "Ann won because Bob ran out of time.\nBob still had a win chance of 30%."
