"""Storing games and reading them back. The log is the game: a table is its entries, replayed."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.games.dice import SECRET_BYTES
from bot.games.rules import Rules
from bot.storage.engines.database import Database
from bot.storage.move_log import MoveLog
from bot.storage.schema import LIVE, games, members, moves, players, servers
from bot.storage.standings.totals import count_throws, record_result, stored_ratings
from bot.tables.levels import Level
from bot.tables.log import Cause, Entry, replay
from bot.tables.requests import Change
from bot.tables.results import RatingChange, summarize
from bot.tables.table import Options, Phase, Player, Setup, Table

SET_ASIDE = "set aside"

# Built once: making a statement costs more than running it.
_GAME = sa.select(games).where(games.c.id == sa.bindparam("game"))
_PLAYERS = sa.select(players).where(players.c.game_id == sa.bindparam("game")).order_by(players.c.number)
_ENTRIES = sa.select(*moves.c[1:]).where(moves.c.game_id == sa.bindparam("game")).order_by(moves.c.sequence)
_LAST_ENTRY = sa.select(sa.func.max(moves.c.sequence)).where(moves.c.game_id == sa.bindparam("game"))


class Unreadable(Exception):
    """A stored game that does not replay."""

    def __init__(self, game_id: int, channel_id: int, reason: object) -> None:
        super().__init__(f"game {game_id} in channel {channel_id} cannot be read: {reason}")


class StoredGame(NamedTuple):
    table: Table
    entries: Sequence[Entry]
    ratings: Mapping[int, RatingChange]

    @property
    def empty(self) -> Table:
        return before_the_log(self.table)


def before_the_log(table: Table) -> Table:
    return Table(table.setup, table.players)


class GameStore:
    def __init__(self, database: Database, rules: Mapping[str, Rules[Any]]) -> None:
        self._database = database
        self._rules = rules
        self._move_log = MoveLog(database)

    async def create(self, change: Change) -> None:
        """Raises Conflict if the channel has a live game."""
        setup = change.table.setup
        row = {
            "id": setup.id,
            "guild_id": setup.guild_id,
            "channel_id": setup.channel_id,
            "parent_id": setup.parent_id,
            "kind": setup.rules.key,
            "rules_version": setup.rules.version,
            "options": json.dumps(setup.options.written_out(setup.rules)),
            "secret": setup.secret,
            "nudged_turn": -1,
            "awaits_pad": True,
            "awaits_review": False,
        }
        async with self._database.write() as connection:
            server = self._database.upsert(servers).on_conflict_do_nothing()
            await connection.execute(server, {"guild_id": setup.guild_id})
            await connection.execute(games.insert(), row)
            await self._add(connection, change)

    async def append(self, before: Table, change: Change) -> Mapping[int, RatingChange] | None:
        """Commit a change, and with it the result if it ends the game. Raises Conflict if `before` is out of date.

        Returns the rating changes if there is a new result.
        """
        table, ends = change.table, before.live and not change.table.live
        if len(change.entries) == 1 and not (ends or change.newcomers):
            await self._move_log.append(table.id, change.entries[0])
            return None
        summary = None
        if ends and table.state:
            async with self._database.read() as connection:
                earlier = (await _entries(connection, table.id))[: before.length]
            summary = summarize(before_the_log(table), [*earlier, *change.entries])
        async with self._database.write() as connection:
            await self._add(connection, change)
            if not ends:
                return None
            ended_at, finished = change.entries[-1].at, table.phase is Phase.FINISHED
            ending = {"ended_at": ended_at, "ending": table.phase.value, "awaits_review": finished}
            await connection.execute(games.update().where(games.c.id == table.id), ending)
            if summary is None:
                return None
            ratings = await record_result(self._database, connection, table, summary, ended_at) if finished else None
            await count_throws(self._database, connection, table, summary)
            return ratings

    async def load(self, game_id: int) -> StoredGame | None:
        """None if there is no such game. Raises Unreadable."""
        async with self._database.read() as connection:
            row = (await connection.execute(_GAME, {"game": game_id})).first()
            if row is None:
                return None
            # Players are only ever added, so reading them after the log finds everyone it names.
            log_rows = (await connection.execute(_ENTRIES, {"game": game_id})).all()
            player_rows = (await connection.execute(_PLAYERS, {"game": game_id})).all()
            try:
                table, entries = self._replay(row, player_rows, log_rows)
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                raise Unreadable(game_id, row.channel_id, repr(error)) from None
            ratings = await stored_ratings(connection, game_id) if table.phase is Phase.FINISHED else {}
        return StoredGame(table, entries, ratings)

    async def has_moved_on(self, table: Table) -> bool:
        """Whether another process has added to its log."""
        async with self._database.read() as connection:
            return bool(await connection.scalar(_LAST_ENTRY, {"game": table.id}) != table.length - 1)

    async def set_aside(self, game_id: int, now: float) -> bool:
        """Free an unreadable game's channel, and keep its rows. False if it was not live."""
        statement = games.update().where(games.c.id == game_id)
        async with self._database.write() as connection:
            await connection.execute(statement.values(awaits_pad=False, awaits_review=False))
            return bool(
                (await connection.execute(statement.where(LIVE).values(ended_at=now, ending=SET_ASIDE))).rowcount
            )

    async def claim_nudge(self, table: Table) -> bool:
        """True at most once per turn, across restarts and processes, and only while the table is up to date."""
        later = sa.exists().where(moves.c.game_id == table.id, moves.c.sequence >= table.length)
        claim = games.update().where(games.c.id == table.id, games.c.nudged_turn < table.current.turn, ~later)
        async with self._database.write() as connection:
            return bool((await connection.execute(claim.values(nudged_turn=table.current.turn))).rowcount)

    def _replay(self, row: Any, player_rows: Sequence[Any], log_rows: Sequence[Any]) -> tuple[Table, list[Entry]]:
        rules = self._rules[row.kind]
        if row.ending == SET_ASIDE or row.rules_version != rules.version or len(row.secret) != SECRET_BYTES:
            raise ValueError("it was set aside, or its rules version or its secret is not usable")
        options = Options.read(rules, json.loads(row.options))
        setup = Setup(row.id, row.guild_id, row.channel_id, rules, options, bytes(row.secret), row.parent_id)
        seated = tuple(map(as_player, player_rows))
        entries = _as_entries(log_rows)
        table = replay(Table(setup, seated), entries)
        if not entries or (table.live and row.ended_at is not None):
            raise ValueError("its log ends too soon")
        return table, entries

    async def _add(self, connection: AsyncConnection, change: Change) -> None:
        table = change.table
        await connection.execute(moves.insert(), [{"game_id": table.id, **e._asdict()} for e in change.entries])
        if not change.newcomers:
            return
        newcomers = [{"game_id": table.id, "number": n, **table.players[n]._asdict()} for n in change.newcomers]
        await connection.execute(self._renaming(players), newcomers)
        people = [
            {"guild_id": table.setup.guild_id, "user_id": newcomer["user_id"], "name": newcomer["name"]}
            for newcomer in newcomers
            if newcomer["user_id"]
        ]
        if people:
            await connection.execute(self._renaming(members), people)

    def _renaming(self, table: sa.Table) -> sa.Insert:
        insert = self._database.upsert(table)
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_={"name": insert.excluded.name})


async def _entries(connection: AsyncConnection, game_id: int) -> list[Entry]:
    return _as_entries((await connection.execute(_ENTRIES, {"game": game_id})).all())


def as_player(row: Any) -> Player:
    return Player(row.user_id, row.name, Level(row.level) if row.level else None)


def _as_entries(rows: Sequence[Any]) -> list[Entry]:
    return [Entry(number, player, Cause(cause), *rest) for number, player, cause, *rest in rows]
