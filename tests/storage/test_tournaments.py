"""Tournaments in the database, with two processes at once."""

import asyncio
from contextlib import suppress

from bot.storage.tournaments import MOST_PER_SERVER, Tournaments
from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.tournament import MOST_ENTRANTS, Tournament


def new(number):
    return Tournament(number, 1, number, "pigs", Options(100, frozenset({"piggyback"})), 3, "de", 9.0, organiser_id=7)


def two_processes(store):
    return store.tournaments, Tournaments(store.database, store.jobs, store.posts, store.standings)


async def test_of_a_crowd_through_two_processes_exactly_the_most_get_in(store):
    async def join(user_id):
        with suppress(Refusal):
            return await processes[user_id % 2].change(1, lambda t: t.joined(Person(user_id, "Pig")), 0)

    processes = two_processes(store)
    await store.tournaments.open(new(1), 0)
    assert await store.tournaments.find(1) == new(1)
    admitted = list(filter(None, await asyncio.gather(*map(join, range(1, 71)))))
    assert len(admitted) == len((await store.tournaments.find(1)).entrants) == MOST_ENTRANTS


async def test_a_servers_limit_holds_when_they_open_together(store):
    processes = two_processes(store)
    opened = await asyncio.gather(*(processes[n % 2].open(new(n), 0) for n in range(1, 6)), return_exceptions=True)
    assert [type(outcome) for outcome in opened].count(Refusal) == 5 - MOST_PER_SERVER
    assert opened.count(True) == MOST_PER_SERVER
