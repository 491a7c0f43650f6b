"""Reading leaderboards, a player's statistics, the history of games and the count of throws."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.games import as_player
from bot.storage.schema import careers, players, results, rivalries, tallies, throws
from bot.storage.standings.history import LATEST, Bookmark, Direction, game_ids
from bot.storage.standings.periods import DAY_SECONDS, Period, spans
from bot.storage.standings.ranking import GUILD, KIND, SPAN, USER, Sort, ranking
from bot.tables.results import START_RATING, Rarity, ThrowCount
from bot.tables.table import Player

BOARD_PAGE, HISTORY_PAGE = 10, 5
TREND_GAMES = 10

_PAIR = [USER, sa.bindparam("asker", type_=sa.BigInteger)]
_CAREER = sa.select(careers).filter_by(guild_id=GUILD, kind=KIND, user_id=USER)
_TALLY = sa.select(tallies).filter_by(guild_id=GUILD, kind=KIND, user_id=USER, span=SPAN)
_MEETINGS = (
    sa.select(rivalries)
    .filter_by(guild_id=GUILD, kind=KIND)
    .where(rivalries.c.user_id.in_(_PAIR), rivalries.c.rival_id.in_(_PAIR))
)
_LATEST_RATED = (
    sa.select(results.c.rating_before, results.c.rating_after)
    .filter_by(guild_id=GUILD, kind=KIND, user_id=USER)
    .where(results.c.rating_after.is_not(None))
    .order_by(results.c.ended_at.desc(), results.c.game_id.desc())
    .limit(TREND_GAMES)
)


class Standing(NamedTuple):
    place: int
    user_id: int
    name: str
    rating: float | None
    rating_gain: float
    games: int
    wins: int
    best_turn: int
    accuracy: float | None
    choices: int


class Board(NamedTuple):
    page: Sequence[Standing]
    own: Standing | None
    people: int


class Rivalry(NamedTuple):
    games: int
    ahead: int
    behind: int


class Career(NamedTuple):
    standing: Standing
    people: int
    trend: Sequence[float]  # the rating before the last rated games and after each of them
    streak: int
    best_streak: int
    rarest: Rarity | None
    luck: float | None  # the mean over reviewed games
    rivalry: Rivalry | None


class Finisher(NamedTuple):
    player: Player
    score: int
    went_out: bool


class PastGame(NamedTuple):
    id: int
    kind: str
    ended_at: float
    finishers: Sequence[Finisher]  # the winner first


class History(NamedTuple):
    page: Sequence[PastGame]  # the newest first
    more: bool  # there are older games


class Standings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def board(
        self, guild_id: int, kind: str, period: Period, sort: Sort, page: int, asker: int, now: float
    ) -> Board:
        """`page` counts from 0."""
        first = page * BOARD_PAGE
        values = {"guild_id": guild_id, "kind": kind, "user_id": asker, "first": first + 1, "last": first + BOARD_PAGE}
        values |= {"since": now - DAY_SECONDS} if period is Period.DAY else {"span": spans(now)[period]}
        async with self._database.browse() as connection:
            rows = (await connection.execute(ranking(sort, recent=period is Period.DAY), values)).all()
        return Board(
            page=[_standing(row) for row in rows if first < row.position <= first + BOARD_PAGE],
            own=next((_standing(row) for row in rows if row.user_id == asker), None),
            people=rows[0].people if rows else 0,
        )

    async def career(self, guild_id: int, kind: str, user_id: int, asker: int) -> Career | None:
        key = {"guild_id": guild_id, "kind": kind, "user_id": user_id, "span": spans(0)[Period.ALL]}
        async with self._database.browse() as connection:
            rows = await connection.execute(ranking(Sort.RATING, recent=False), key | {"first": 1, "last": 1})
            row = next((row for row in rows.all() if row.user_id == user_id), None)
            career = (await connection.execute(_CAREER, key)).first()
            tally = (await connection.execute(_TALLY, key)).first()
            if row is None or career is None or tally is None:
                return None
            latest = (await connection.execute(_LATEST_RATED, key)).all()[::-1] if career.rating is not None else []
            sides = {side.user_id: side for side in await connection.execute(_MEETINGS, key | {"asker": asker})}
        return Career(
            standing=_standing(row),
            people=row.people,
            trend=[latest[0].rating_before, *(game.rating_after for game in latest)] if latest else [],
            streak=career.streak,
            best_streak=career.best_streak,
            rarest=Rarity(career.rarest_chance, career.rarest) if career.rarest else None,
            luck=tally.luck_sum / tally.reviews if tally.reviews else None,
            rivalry=Rivalry(sides[asker].games, sides[user_id].ahead, sides[asker].ahead) if sides else None,
        )

    async def rating(self, guild_id: int, kind: str, user_id: int) -> float:
        """What their next game would be rated from."""
        async with self._database.read() as connection:
            key = {"guild_id": guild_id, "kind": kind, "user_id": user_id}
            career = (await connection.execute(_CAREER, key)).first()
        return (career and career.rating) or START_RATING

    async def history(
        self, guild_id: int, bookmark: Bookmark = LATEST, kind: str | None = None, user_id: int | None = None
    ) -> History:
        ids = game_ids(guild_id, bookmark, kind, user_id).limit(HISTORY_PAGE + 1)
        same_player = (players.c.game_id == results.c.game_id) & (players.c.number == results.c.player)
        finishers = sa.select(results, players.c.name, players.c.level).join(players, same_player)
        async with self._database.browse() as connection:
            found = list(await connection.scalars(ids))
            finishers = finishers.where(results.c.game_id.in_(found[:HISTORY_PAGE]))
            rows = (await connection.execute(finishers.order_by(results.c.place, results.c.seat))).all()
        by_game = ([row for row in rows if row.game_id == game_id] for game_id in found[:HISTORY_PAGE])
        page = [_past_game(game) for game in by_game if game]
        if bookmark.direction is Direction.NEWER:
            return History(page[::-1], more=bool(page))
        return History(page, more=len(found) > HISTORY_PAGE)

    async def throws(self, guild_id: int, kind: str) -> Mapping[str, ThrowCount]:
        async with self._database.browse() as connection:
            rows = await connection.execute(sa.select(throws).filter_by(guild_id=guild_id, kind=kind))
            return {row.throw: ThrowCount(row.seen, row.expected) for row in rows}


def _standing(row: Any) -> Standing:
    return Standing(row.position, *(getattr(row, field) for field in Standing._fields[1:]))


def _past_game(rows: Sequence[Any]) -> PastGame:
    finishers = [Finisher(as_player(row), row.score, row.went_out) for row in rows]
    return PastGame(rows[0].game_id, rows[0].kind, rows[0].ended_at, finishers)
