"""Stores games and reads them back. A table is rebuilt by replaying its log."""

import asyncio
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.games.dice import SECRET_BYTES
from bot.games.party import PARTY
from bot.games.rules import Rules
from bot.games.versions import find_rules
from bot.storage.engines.database import Conflict, Database
from bot.storage.jobs import JobStore
from bot.storage.move_log import MoveLog
from bot.storage.schema import AWAITS_REVIEW, LIVE, games, members, moves, players, results, servers
from bot.storage.shards import Shards
from bot.storage.standings.totals import count_throws, record_result, stored_ratings
from bot.tables.entries import Cause, Entry
from bot.tables.formats import format_of, read_format, write_format
from bot.tables.log import replay
from bot.tables.options import Options
from bot.tables.players import FORGOTTEN, Level, Player
from bot.tables.requests import Change, Request, carry_out
from bot.tables.results import RatingChange, Summary, summarize, summarize_party
from bot.tables.seating import Abandon, UnseatForgotten
from bot.tables.table import REVIEW_JOB, Phase, Series, Setup, Table
from bot.words import ENGLISH, languages

T = TypeVar("T")

SET_ASIDE = "set aside"
LONG_LOG = 500  # entries; a shorter log replays in a few milliseconds, which is not worth a thread

# Built once: making a statement costs more than running it.
_GAME = sa.select(games).where(games.c.id == sa.bindparam("game"))
_PLAYERS = sa.select(players).where(players.c.game_id == sa.bindparam("game")).order_by(players.c.number)
_ENTRIES = sa.select(*moves.c[1:]).where(moves.c.game_id == sa.bindparam("game")).order_by(moves.c.sequence)
_LAST_ENTRY = sa.select(sa.func.max(moves.c.sequence)).where(moves.c.game_id == sa.bindparam("game"))

_IS_SET_ASIDE = games.c.ending == SET_ASIDE
# The first release stopped awaiting the review and the scorepad of a finished game that did not replay.
_UNMARKED = sa.select(results.c.game_id).where(results.c.luck.is_(None), results.c.kind != PARTY)
_REVIEW_DROPPED = ~AWAITS_REVIEW & games.c.id.in_(_UNMARKED)


class Unreadable(Exception):
    """A stored game does not replay."""

    def __init__(self, game_id: int, channel_id: int, reason: object) -> None:
        super().__init__(f"game {game_id} in channel {channel_id} cannot be read: {reason}")


class StoredGame(NamedTuple):
    table: Table
    entries: Sequence[Entry]
    ratings: Mapping[int, RatingChange]

    @property
    def empty(self) -> Table:
        """The table before its first entry."""
        return before_the_log(self.table)


def before_the_log(table: Table) -> Table:
    return Table(table.setup, table.players)


def new_game_row(setup: Setup) -> dict[str, Any]:
    return {
        "id": setup.id,
        "guild_id": setup.guild_id,
        "channel_id": setup.channel_id,
        "parent_id": setup.parent_id,
        "kind": setup.rules.key,
        "rules_version": setup.rules.version,
        "format": write_format(setup.rules, setup.format),
        "options": json.dumps(setup.options.written_out(setup.rules)),
        "secret": setup.secret,
        "language": setup.language,
        "timer_chosen": setup.timer_chosen,
        "series_id": setup.series.id if setup.series else None,
        "series_wins": json.dumps(setup.series.wins) if setup.series else None,
        "nudged_turn": -1,
        "awaits_pad": True,
        "awaits_review": False,
    }


class GameStore:
    def __init__(self, database: Database, rules: Mapping[str, Rules[Any]], jobs: JobStore) -> None:
        self._database = database
        self._jobs = jobs
        self._rules = rules
        self._move_log = MoveLog(database)

    async def create(self, change: Change) -> None:
        """Store a new game. Raises Conflict if the channel has a live one."""
        setup = change.table.setup
        async with self._database.write() as connection:
            if change.table.venue.keeps_standings:
                server = self._database.upsert(servers).on_conflict_do_nothing()
                await connection.execute(server, {"guild_id": setup.guild_id})
            await connection.execute(games.insert(), new_game_row(setup))
            await self._add(connection, change)

    async def append(self, before: Table, change: Change) -> Mapping[int, RatingChange] | None:
        """Commit a change, and with it the result if it ends the game. Raises Conflict if `before` is out of date.

        Returns the rating changes if there is a new result.
        """
        table, ends = change.table, before.live and not change.table.live
        if len(change.entries) == 1 and not (ends or change.newcomers):
            await self._move_log.append(table.id, change.entries[0])
            return None
        summary = await self._summary(before, change) if ends and table.state and table.venue.keeps_standings else None
        async with (self._jobs if ends else self._database).write() as connection:
            await self._add(connection, change)
            if not ends:
                return None
            ended_at, finished = change.entries[-1].at, table.phase is Phase.FINISHED and summary is not None
            ending = {"ended_at": ended_at, "ending": table.phase.value, "awaits_pad": True}
            ending["awaits_review"] = REVIEW_JOB in table.format.jobs_at_end(table)
            await connection.execute(games.update().where(games.c.id == table.id), ending)
            for kind in table.format.jobs_at_end(table):
                await self._jobs.put(connection, kind, table.id, table.setup.guild_id)
            if summary is None:
                return None
            ratings = await record_result(self._database, connection, table, summary, ended_at) if finished else None
            await count_throws(self._database, connection, table, summary)
            return ratings

    async def load(self, game_id: int) -> StoredGame | None:
        """Read and replay a game, or return None if there is none. Raises Unreadable.

        A game that was set aside is restored if it replays again.
        """
        async with self._database.read() as connection:
            row = (await connection.execute(_GAME, {"game": game_id})).first()
            if row is None:
                return None
            # Players are only ever added, so reading them after the log finds everyone it names.
            log_rows = (await connection.execute(_ENTRIES, {"game": game_id})).all()
            player_rows = (await connection.execute(_PLAYERS, {"game": game_id})).all()
        try:
            table, entries = await _replaying(len(log_rows), lambda: self._replay(row, player_rows, log_rows))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise Unreadable(game_id, row.channel_id, repr(error)) from None
        ratings: Mapping[int, RatingChange] = {}
        if table.phase is Phase.FINISHED:
            async with self._database.read() as connection:
                ratings = await stored_ratings(connection, game_id)
        if row.ending == SET_ASIDE and table.live:
            with suppress(Conflict):  # another process is restoring it too
                await self._restore(table, row.ended_at)
            return await self.load(game_id)
        return StoredGame(table, entries, ratings)

    async def finished_in(self, channel_id: int, most: int) -> tuple[list[Table], int]:
        """Return the last few games that were played to a result in a channel, oldest first, and the count of all."""
        finished = (games.c.channel_id == channel_id, games.c.ending == Phase.FINISHED.value)
        async with self._database.read() as connection:
            ids = list(await connection.scalars(sa.select(games.c.id).where(*finished).order_by(games.c.id)))
        tables = []
        for game_id in ids[-most:]:
            with suppress(Unreadable):
                if stored := await self.load(game_id):
                    tables.append(stored.table)
        return tables, len(ids)

    async def has_moved_on(self, table: Table) -> bool:
        """Return whether another process has added to the table's log."""
        async with self._database.read() as connection:
            return bool(await connection.scalar(_LAST_ENTRY, {"game": table.id}) != table.length - 1)

    async def set_aside(self, game_id: int, now: float) -> bool:
        """Free an unreadable game's channel, and keep its rows. Return False if it was not live."""
        ending = {"ended_at": now, "ending": SET_ASIDE, "awaits_pad": False}
        return await self._update(game_id, LIVE, ending)

    async def restore_set_aside(self, shards: Shards) -> list[int]:
        """Restore the set-aside games that replay again, and return their ids. The newest gets its channel."""
        restored = [game_id for game_id in await self._ids(shards, _IS_SET_ASIDE) if await self._replays(game_id)]
        dropped = [game_id for game_id in await self._ids(shards, _REVIEW_DROPPED) if await self._replays(game_id)]
        return restored + [game_id for game_id in dropped if await self._await_review_again(game_id)]

    async def claim_nudge(self, table: Table) -> bool:
        """Claim this turn's one ping, across restarts and processes.

        Return False if it is taken or the game has moved on.
        """
        later = sa.exists().where(moves.c.game_id == table.id, moves.c.sequence >= table.length)
        unclaimed = (games.c.nudged_turn < table.current.turn) & ~later
        return await self._update(table.id, unclaimed, {"nudged_turn": table.current.turn})

    async def _summary(self, before: Table, change: Change) -> Summary:
        """Work out the best turns and the counts of throws of a game that this change ends."""
        table = change.table
        if not table.format.takes_turns:
            return summarize_party(table)
        async with self._database.read() as connection:
            earlier = (await _entries(connection, table.id))[: before.length]
        whole = [*earlier, *change.entries]
        return await _replaying(len(whole), lambda: summarize(before_the_log(table), whole))

    async def _restore(self, table: Table, set_aside_at: float) -> None:
        """Resume a set-aside game if its channel is free. If not, stop it, so that its record can be had."""
        while table.live and (seats := [seat for seat in table.active_seats if table.player_at(seat) == FORGOTTEN]):
            table = await self._carry_out(table, UnseatForgotten(seats[0]), set_aside_at)
        try:
            await self._update(table.id, _IS_SET_ASIDE, {"ended_at": None, "ending": None, "awaits_pad": True})
        except Conflict:
            await self._carry_out(table, Abandon(), set_aside_at)

    async def _await_review_again(self, game_id: int) -> bool:
        awaited = (
            games.update().where(games.c.id == game_id, _REVIEW_DROPPED).values(awaits_pad=True, awaits_review=True)
        )
        async with self._jobs.write() as connection:
            if (guild_id := await connection.scalar(awaited.returning(games.c.guild_id))) is not None:
                await self._jobs.put(connection, REVIEW_JOB, game_id, guild_id)
        return guild_id is not None

    async def _carry_out(self, table: Table, request: Request, at: float) -> Table:
        change = carry_out(table, at, request)
        await self.append(table, change)
        return change.table

    async def _replays(self, game_id: int) -> bool:
        try:
            return await self.load(game_id) is not None
        except Unreadable:
            return False

    async def _ids(self, shards: Shards, condition: sa.ColumnElement[bool]) -> list[int]:
        query = sa.select(games.c.id).where(condition, shards.own(games.c.guild_id))
        async with self._database.read() as connection:
            return sorted(await connection.scalars(query), reverse=True)

    async def _update(self, game_id: int, condition: sa.ColumnElement[bool], values: Mapping[str, object]) -> bool:
        statement = games.update().where(games.c.id == game_id, condition).values(values)
        async with self._database.write() as connection:
            return bool((await connection.execute(statement)).rowcount)

    def _replay(self, row: Any, player_rows: Sequence[Any], log_rows: Sequence[Any]) -> tuple[Table, list[Entry]]:
        rules = find_rules(self._rules, row.kind, row.rules_version)
        if rules is None:
            raise ValueError(f"version {row.rules_version} of the rules of {row.kind} is not in the catalog")
        if len(row.secret) != SECRET_BYTES:
            raise ValueError("its secret is not usable")
        options = _stored_options(rules, json.loads(row.options))
        language = row.language if row.language in languages() else ENGLISH
        setup = Setup(
            id=row.id,
            guild_id=row.guild_id,
            channel_id=row.channel_id,
            rules=rules,
            format=read_format(rules, row.format),
            options=options,
            secret=bytes(row.secret),
            parent_id=row.parent_id,
            language=language,
            timer_chosen=row.timer_chosen,
            restored=row.restored,
            series=Series(row.series_id, tuple(map(int, json.loads(row.series_wins)))) if row.series_id else None,
        )
        seated = tuple(map(as_player, player_rows))
        entries = _as_entries(log_rows)
        table = replay(Table(setup, seated), entries)
        if not entries or (table.live and row.ended_at is not None and row.ending != SET_ASIDE):
            raise ValueError("its log ends too soon")
        return table, entries

    async def _add(self, connection: AsyncConnection, change: Change) -> None:
        """Insert a change's entries, and the names of anyone new."""
        table = change.table
        await connection.execute(moves.insert(), [{"game_id": table.id, **e._asdict()} for e in change.entries])
        if not change.newcomers:
            return
        newcomers = [{"game_id": table.id, "number": n, **table.players[n]._asdict()} for n in change.newcomers]
        await connection.execute(self._insert_or_rename(players), newcomers)
        people = [
            {"guild_id": table.setup.guild_id, "user_id": newcomer["user_id"], "name": newcomer["name"]}
            for newcomer in sorted(newcomers, key=lambda row: row["user_id"] or 0)  # so two crowds cannot deadlock
            if newcomer["user_id"] and newcomer["number"] in table.seats and table.venue.keeps_standings
        ]
        if people:
            await connection.execute(self._insert_or_rename(members), people)

    def _insert_or_rename(self, table: sa.Table) -> sa.Insert:
        insert = self._database.upsert(table)
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_={"name": insert.excluded.name})


async def _replaying(entries: int, job: Callable[[], T]) -> T:
    """Run a replay, in a thread if the log is long. Hold no connection meanwhile, or the database would wait too."""
    return await asyncio.to_thread(job) if entries >= LONG_LOG else job()


def _stored_options(rules: Rules[Any], values: Mapping[str, object]) -> Options:
    options = Options.read(rules, values, format_of(rules).timers)
    if unknown := Options.unknown_house_rules(rules, values):
        raise ValueError(f"these rules have no house rule {min(unknown)}")
    return options


async def _entries(connection: AsyncConnection, game_id: int) -> list[Entry]:
    return _as_entries((await connection.execute(_ENTRIES, {"game": game_id})).all())


def as_player(row: Any) -> Player:
    return Player(row.user_id, row.name, Level(row.level) if row.level else None)


def _as_entries(rows: Sequence[Any]) -> list[Entry]:
    return [Entry(number, player, Cause(cause), *rest) for number, player, cause, *rest in rows]
