"""The bracket and the tournament, at every size, with random absences, withdrawals and results."""

from dataclasses import replace
from itertools import count
from random import Random

import pytest

from bot.tables.bracket import FINAL, NOBODY, Bracket, matches_of_round, rounds_after
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.tournament import FEWEST_ENTRANTS, LATEST_START, MOST_ENTRANTS, Decision, Stage, Tournament

every_size = pytest.mark.parametrize("size", range(FEWEST_ENTRANTS, MOST_ENTRANTS + 1))
new_id = count(1).__next__


def signed_up(size, **fields):
    tournament = Tournament(1, 1, 1, "pigs", Options(100, frozenset()), 1, "en", 1000, **fields)
    for user_id in range(1, size + 1):
        tournament = tournament.joined(Person(user_id, f"Pig {user_id}"))
    return tournament


def test_thirteen_have_three_byes_and_the_usual_draw():
    bracket = Bracket(13, {})
    first_round = [bracket.sides(match) for match in matches_of_round(3)]
    assert first_round == [(1, NOBODY), (8, 9), (4, 13), (5, 12), (2, NOBODY), (7, 10), (3, NOBODY), (6, 11)]
    assert (len(bracket.matches), len(bracket.due)) == (12, 5)
    assert [bracket.slot(match) for match in bracket.due] == [(3, position) for position in range(1, 6)]
    assert bracket.contenders(4) == [1, 8, 9]


@every_size
def test_byes_go_to_the_top_seeds_and_favourites_meet_as_late_as_they_can(size):
    bracket = Bracket(size, {})
    byes = [bracket.winner(match) for match in range(1, bracket.size) if bracket.is_bye(match)]
    assert sorted(byes) == list(range(1, bracket.size - size + 1))
    while due := bracket.due:
        assert sum(bracket.sides(due[0])) == 2 ** (rounds_after(due[0]) + 1) + 1
        bracket = Bracket(size, {**bracket.results, due[0]: min(bracket.sides(due[0]))})
    assert len(bracket.results) == size - 1
    assert [bracket.place(seed) for seed in range(1, size + 1)] == [
        1,
        2,
        3,
        3,
        *[5] * 4,
        *[9] * 8,
        *[17] * 16,
        *[33] * 32,
    ][:size]


@every_size
@pytest.mark.parametrize("upset", [0.1, 0.5, 1])
def test_it_always_ends_whoever_is_absent_withdraws_or_is_forgotten(size, upset):
    random = Random(size)
    tournament, opened = signed_up(size).started({}, random).advanced(new_id), {}
    while tournament.live:
        before, playing = tournament, [seed for n in tournament.undecided for seed in tournament.bracket.sides(n)]
        assert playing
        assert len(set(playing)) == len(playing)
        assert set(playing) <= set(range(1, size + 1)) - tournament.withdrawn
        assert all(opened.setdefault(n, match.game_id) == match.game_id for n, match in tournament.undecided.items())
        number, leaver = random.choice(list(tournament.undecided)), random.choice(tournament.entrants)
        event = random.choice(["absent", "withdraws", "forgotten"]) if random.random() < upset else "played"
        if event == "withdraws":
            tournament = tournament.without(leaver.user_id)
        elif event == "forgotten":
            tournament = replace(tournament, entrants=tuple(e for e in tournament.entrants if e != leaver))
        else:
            winner = NOBODY if event == "absent" else random.choice(tournament.bracket.sides(number))
            tournament = tournament.with_match(number, winner=winner, decision=Decision.PLAYED)
        tournament = tournament.advanced(new_id)
        assert before.bracket.results.items() <= tournament.bracket.results.items()
        assert tournament.advanced(new_id) == tournament
    bracket = tournament.bracket
    places = [bracket.place(seed) for seed in range(1, size + 1)]
    assert (tournament.stage, len(bracket.results), None in places) == (Stage.FINISHED, size - 1, False)
    assert places.count(1) == (tournament.champion is not None) == (bracket.winner(FINAL) != NOBODY)
    assert bracket.winner(FINAL) not in tournament.withdrawn


def test_someone_who_withdraws_between_rounds_loses_when_their_match_comes():
    waiting = Bracket(4, {2: 1})
    assert waiting.walkovers({1}) == {}
    assert Bracket(4, {2: 1, 3: 3}).walkovers({1}) == {FINAL: 3}
    assert Bracket(4, {2: 1, 3: NOBODY}).walkovers({1}) == {FINAL: NOBODY}


def test_seeds_follow_ratings_with_the_unrated_at_1500_and_equals_by_lot():
    draws = [signed_up(4).started({1: 1499, 4: 1501}, Random(lot)) for lot in range(20)]
    assert {tuple(t.by_seed[seed].user_id for seed in (1, 2, 3, 4)) for t in draws} == {(4, 2, 3, 1), (4, 3, 2, 1)}


def test_the_limits_of_a_sign_up():
    assert signed_up(MOST_ENTRANTS).joined(Person(1, "again")) == signed_up(MOST_ENTRANTS)
    with pytest.raises(Refusal, match="64"):
        signed_up(MOST_ENTRANTS + 1)
    with pytest.raises(Refusal, match="3"):
        signed_up(2).started({}, Random(0))
    with pytest.raises(Refusal, match="begun"):
        signed_up(3).started({}, Random(0)).joined(Person(9, "Late"))


@pytest.mark.parametrize(
    ("size", "starts_itself", "late", "stage"),
    [
        (3, True, 0, Stage.RUNNING),
        (2, True, 0, Stage.CLOSED),
        (3, False, 0, Stage.CLOSED),
        (3, True, LATEST_START + 1, Stage.CLOSED),
    ],
)
def test_what_follows_when_the_sign_up_runs_out(size, starts_itself, late, stage):
    tournament = signed_up(size, starts_itself=starts_itself)
    assert tournament.after_sign_up({}, Random(0), tournament.closes_at + late).stage is stage
