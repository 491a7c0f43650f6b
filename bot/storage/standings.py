"""Reading leaderboards, a player's statistics, the history of games and the count of throws."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.storage.database import Database
from bot.storage.periods import DAY_SECONDS, Period, spans
from bot.storage.schema import LIVE, careers, games, members, players, results, rivalries, tallies, throws
from bot.tables.levels import Level
from bot.tables.results import Rarity, ThrowCount
from bot.tables.table import Phase, Player

BOARD_PAGE, HISTORY_PAGE = 10, 5
TREND_GAMES = 10
SETTLED_CHOICES = 20  # an accuracy from fewer decisions ranks after the others


class Sort(StrEnum):
    RATING = "rating"
    WINS = "wins"
    BEST_TURN = "best_turn"
    ACCURACY = "accuracy"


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
    page: Sequence[PastGame]
    more: bool


class Standings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def board(
        self, guild_id: int, kind: str, period: Period, sort: Sort, page: int, asker: int, now: float
    ) -> Board:
        """`page` counts from 0."""
        ranked = _ranked(guild_id, kind, _totals(guild_id, kind, period, now), sort)
        first = page * BOARD_PAGE
        on_page = ranked.c.position.between(first + 1, first + BOARD_PAGE)
        # The leader is always fetched, so that a page past the end still learns how many there are.
        wanted = on_page | (ranked.c.user_id == asker) | (ranked.c.position == 1)
        async with self._database.browse() as connection:
            rows = (await connection.execute(_named(guild_id, ranked).where(wanted).order_by(ranked.c.position))).all()
        return Board(
            page=[_standing(row) for row in rows if first < row.position <= first + BOARD_PAGE],
            own=next((_standing(row) for row in rows if row.user_id == asker), None),
            people=rows[0].people if rows else 0,
        )

    async def career(self, guild_id: int, kind: str, user_id: int, asker: int) -> Career | None:
        ranked = _ranked(guild_id, kind, _totals(guild_id, kind, Period.ALL, 0), Sort.RATING)
        key = {"guild_id": guild_id, "kind": kind, "user_id": user_id}
        rated = sa.select(results.c.rating_before, results.c.rating_after).filter_by(**key)
        rated = rated.where(results.c.rating_after.is_not(None))
        rated = rated.order_by(results.c.ended_at.desc(), results.c.game_id.desc()).limit(TREND_GAMES)
        both = (user_id, asker)
        met = sa.select(rivalries).filter_by(guild_id=guild_id, kind=kind)
        met = met.where(rivalries.c.user_id.in_(both), rivalries.c.rival_id.in_(both))
        async with self._database.browse() as connection:
            row = (await connection.execute(_named(guild_id, ranked).where(ranked.c.user_id == user_id))).first()
            career = (await connection.execute(sa.select(careers).filter_by(**key))).first()
            tally = (await connection.execute(sa.select(tallies).filter_by(**key, span=spans(0)[Period.ALL]))).first()
            if row is None or career is None or tally is None:
                return None
            latest = (await connection.execute(rated)).all()[::-1] if career.rating is not None else []
            sides = {side.user_id: side for side in await connection.execute(met)}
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

    async def history(self, guild_id: int, page: int, kind: str | None = None, user_id: int | None = None) -> History:
        if user_id is None:
            source, ids = games, sa.select(games.c.id).where(~LIVE, games.c.ending == Phase.FINISHED.value)
        else:
            source, ids = results, sa.select(results.c.game_id).where(results.c.user_id == user_id)
        ids = ids.where(source.c.guild_id == guild_id, source.c.kind == kind if kind else sa.true())
        ids = (
            ids.order_by(source.c.ended_at.desc(), ids.selected_columns[0].desc())
            .offset(page * HISTORY_PAGE)
            .limit(HISTORY_PAGE + 1)
        )
        same_player = (players.c.game_id == results.c.game_id) & (players.c.number == results.c.player)
        finishers = sa.select(results, players.c.name, players.c.level).join(players, same_player)
        async with self._database.browse() as connection:
            found = list(await connection.scalars(ids))
            finishers = finishers.where(results.c.game_id.in_(found[:HISTORY_PAGE]))
            rows = (await connection.execute(finishers.order_by(results.c.place, results.c.seat))).all()
        by_game = ([row for row in rows if row.game_id == game_id] for game_id in found[:HISTORY_PAGE])
        return History([_past_game(game) for game in by_game if game], more=len(found) > HISTORY_PAGE)

    async def throws(self, guild_id: int, kind: str) -> Mapping[str, ThrowCount]:
        async with self._database.browse() as connection:
            rows = await connection.execute(sa.select(throws).filter_by(guild_id=guild_id, kind=kind))
            return {row.throw: ThrowCount(row.seen, row.expected) for row in rows}


def _totals(guild_id: int, kind: str, period: Period, now: float) -> sa.Subquery:
    """One row for each person who finished a game in the period."""
    if period is not Period.DAY:
        return sa.select(tallies).filter_by(guild_id=guild_id, kind=kind, span=spans(now)[period]).subquery()
    total = sa.func.sum
    columns = {
        "games": sa.func.count(),
        "wins": total(sa.case((results.c.place == 1, 1), else_=0)),
        "best_turn": sa.func.max(results.c.best_turn),
        "rating_gain": sa.func.coalesce(total(results.c.rating_after - results.c.rating_before), 0),
        "choices": total(results.c.choices),
        "accuracy_sum": total(results.c.accuracy * results.c.choices),
    }
    query = sa.select(results.c.user_id, *(column.label(name) for name, column in columns.items()))
    query = query.filter_by(guild_id=guild_id, kind=kind).where(results.c.ended_at > now - DAY_SECONDS)
    return query.group_by(results.c.user_id).subquery()


def _ranked(guild_id: int, kind: str, totals: sa.Subquery, sort: Sort) -> sa.Subquery:
    accuracy = totals.c.accuracy_sum / sa.func.nullif(totals.c.choices, 0, type_=sa.Double)
    rating, wins = careers.c.rating.desc().nulls_last(), totals.c.wins.desc()
    orders: dict[Sort, list[Any]] = {
        Sort.RATING: [rating, wins],
        Sort.WINS: [wins, totals.c.games, rating],
        Sort.BEST_TURN: [totals.c.best_turn.desc(), rating],
        Sort.ACCURACY: [(totals.c.choices >= SETTLED_CHOICES).desc(), accuracy.desc().nulls_last(), rating],
    }
    own_career = (careers.c.guild_id == guild_id) & (careers.c.kind == kind) & (careers.c.user_id == totals.c.user_id)
    return (
        sa.select(
            sa.func.row_number().over(order_by=[*orders[sort], totals.c.user_id]).label("position"),
            sa.func.count().over().label("people"),
            *totals.c["user_id", "rating_gain", "games", "wins", "best_turn", "choices"],
            careers.c.rating,
            accuracy.label("accuracy"),
        )
        .join_from(totals, careers, own_career)
        .subquery()
    )


def _named(guild_id: int, ranked: sa.Subquery) -> sa.Select[Any]:
    name = sa.select(members.c.name).where(members.c.guild_id == guild_id, members.c.user_id == ranked.c.user_id)
    return sa.select(ranked, sa.func.coalesce(name.scalar_subquery(), "").label("name"))


def _standing(row: Any) -> Standing:
    return Standing(row.position, *(getattr(row, field) for field in Standing._fields[1:]))


def _past_game(rows: Sequence[Any]) -> PastGame:
    finishers = [
        Finisher(Player(row.user_id, row.name, Level(row.level) if row.level else None), row.score, row.went_out)
        for row in rows
    ]
    return PastGame(rows[0].game_id, rows[0].kind, rows[0].ended_at, finishers)
