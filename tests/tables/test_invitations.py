"""Invitations and the host, in any order of requests."""

import random
from contextlib import suppress
from itertools import permutations

import pytest

from bot.games.rules import MAX_SEATS
from bot.tables.log import replay
from bot.tables.players import Level
from bot.tables.refusals import NotPermitted, Refusal
from bot.tables.requests import Start
from bot.tables.seating import AddComputer, AnswerChallenge, Invite, Join, Leave, RemovePerson, SetTarget, Stop
from bot.tables.table import Invitation, Phase
from tests.support.sitting import ANN, BOB, PEOPLE, STRANGER, Sitting, refused


def inviting(invitation, *people):
    return Sitting(people=1).do(*(Invite(person, invitation) for person in people))


@pytest.mark.parametrize("order", list(permutations(PEOPLE[1:4])))
def test_a_rematch_begins_with_the_last_to_come_back(order):
    sitting = inviting(Invitation.REMATCH, *PEOPLE[1:4]).do(Join(STRANGER))
    assert [sitting.do(Join(person)).table.phase for person in order] == [Phase.LOBBY, Phase.LOBBY, Phase.PLAYING]


@pytest.mark.parametrize("dropping_out", [Leave(BOB), RemovePerson(ANN, 1)])
def test_a_rematch_does_not_begin_because_someone_drops_out(dropping_out):
    table = inviting(Invitation.REMATCH, *PEOPLE[1:3]).do(Join(PEOPLE[2]), dropping_out).table
    assert (table.phase, table.awaited) == (Phase.LOBBY, ())


@pytest.mark.parametrize("request_", [Join(STRANGER), AnswerChallenge(STRANGER, True), AddComputer(ANN, Level.STEADY)])
def test_nobody_else_sits_down_at_a_challenge(request_):
    with refused(NotPermitted):
        inviting(Invitation.CHALLENGE, PEOPLE[1]).do(request_)


def test_a_challenger_cannot_begin_without_the_answer():
    with refused():
        Sitting(people=1, computers=1).do(Invite(PEOPLE[1], Invitation.CHALLENGE), Start(ANN))


def test_the_host_is_whoever_has_sat_longest():
    sitting = Sitting(people=3).do(Leave(ANN), Join(PEOPLE[0]))
    for request in (SetTarget(ANN, 50), RemovePerson(ANN, 1), Stop(ANN, moderator=False)):
        with refused(NotPermitted):
            sitting.do(request)
    assert sitting.do(SetTarget(BOB, 50), Start(ANN)).state.target == 50


@pytest.mark.parametrize("seed", range(40))
def test_any_lobby_keeps_to_its_seats_and_replays(seed):
    chance, everyone = random.Random(seed), (*PEOPLE, STRANGER)
    sitting = inviting(chance.choice(list(Invitation)), PEOPLE[1]) if seed % 4 else Sitting(people=1)
    for _ in range(60):
        person = chance.choice(everyone)
        request = chance.choice([
            Join(person), Join(person), Leave(person.user_id), AnswerChallenge(person, chance.random() < 0.5),
            RemovePerson(person.user_id, chance.randrange(9)), SetTarget(person.user_id, chance.choice([50, 60, 200])),
            AddComputer(person.user_id, Level.STEADY),
        ])  # fmt: skip
        with suppress(Refusal):
            sitting.do(request)
        table = sitting.table
        present = (*table.seats, *table.awaited)
        assert len(set(present)) == len(present) <= MAX_SEATS
        assert table.barred.isdisjoint(present)
        assert table.host or not table.live
    assert replay(sitting.empty, sitting.entries) == sitting.table
