"""Games with chosen outcomes, written straight to a store."""

import hashlib
import itertools
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from bot.catalog import RULES
from bot.games.rules import default_house
from bot.tables.entries import Cause, DraftEntry, Op
from bot.tables.formats import format_of
from bot.tables.log import replay
from bot.tables.options import Options
from bot.tables.players import Level, Person
from bot.tables.requests import Change, carry_out
from bot.tables.seating import AddComputer, Join, Leave
from bot.tables.table import Setup, Table

GUILD, OTHER_GUILD = 1_100_000_000_000_000_001, 1_100_000_000_000_000_002
NOW = datetime(2026, 3, 18, 12, tzinfo=UTC).timestamp()  # a Wednesday
ANN, BOB, CLEO, DEV = (
    Person(900_000_000_000_000_001 + number, name) for number, name in enumerate(("Ann", "Bob", "Cleo 🐷", "Dev"))
)
COMPUTER = Level.STEADY
FIVE, TWENTY, SIXTY = "trotter+plain", "trotter+trotter", "jowler+jowler"
BUSTS = {"pigs": "dot+plain", "chickens": "2233446"}


class Move(NamedTuple):
    """A request by whoever is in turn, with the outcome that the test wants."""

    action: str
    outcome: str = ""

    def decide(self, table):
        return DraftEntry(table.seats[table.current.seat], Cause.PLAYER, self.action, self.outcome)


class StartInSeatOrder:
    def decide(self, table):
        return DraftEntry(table.seats[0], Cause.PLAYER, Op.START, "0")


def new_setup(game_id, *, kind="pigs", guild=GUILD, channel=None, target=None, coach=False):
    rules = RULES[kind]
    options = Options(target or rules.default_target, default_house(rules.house_rules), coach=coach)
    return Setup(
        game_id,
        guild,
        channel or game_id,
        rules,
        format_of(rules),
        options,
        hashlib.sha256(b"%d" % game_id).digest(),
        timer_chosen=True,
    )


class Scribe:
    """Each game gets a channel of its own unless one is given. The first to be seated is a person, and goes first."""

    def __init__(self, store):
        self._games = store.games
        self._ids = itertools.count(1_200_000_000_000_000_001)

    async def lobby(self, starter, *others, at=NOW, **setup):
        seating = [AddComputer(starter.user_id, other) if isinstance(other, Level) else Join(other) for other in others]
        change = carry_out(Table(new_setup(next(self._ids), **setup)), at, Join(starter), *seating)
        await self._games.create(change)
        return change.table

    async def write(self, table, *requests, at=NOW):
        change = carry_out(table, at, *requests)
        await self._games.append(table, change)
        return change.table

    async def running(self, *seated, at=NOW, **setup):
        return await self.write(await self.lobby(*seated, at=at, **setup), StartInSeatOrder(), at=at)

    async def party(self, gathering, guild=GUILD, at=NOW):
        """One that was played elsewhere, to its end."""
        game_id, players = next(self._ids), gathering.table.players
        *earlier, last = (entry._replace(at=at) for entry in gathering.entries)
        before = replay(
            Table(replace(gathering.setup, id=game_id, guild_id=guild, channel_id=game_id), players), earlier
        )
        await self._games.create(Change(before, tuple(earlier), tuple(range(len(players)))))
        await self._games.append(before, Change(replay(before, [last]), (last,), ()))

    async def everyone_throws(self, table, at=NOW):
        """Those who have yet to throw bust in turn, so that they count even if they go out."""
        busts = [Move("roll", BUSTS[table.rules.key])] * (len(table.seats) - len(table.threw))
        return await self.write(table, *busts, at=at)

    async def finished(self, winner, *losers, turn=(), at=NOW, **setup):
        """The winner throws `turn` and banks it. Unless that wins, the losers bust, then leave in order of place."""
        table = await self.running(winner, *losers, at=at, **setup)
        if turn:
            table = await self.write(table, *(Move("roll", outcome) for outcome in turn), at=at)
        if not table.live:
            return table
        table = await self.everyone_throws(await self.write(table, Move("stay"), at=at) if turn else table, at=at)
        return await self.write(table, *(Leave(loser.user_id, confirmed=True) for loser in reversed(losers)), at=at)
