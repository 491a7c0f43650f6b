"""Reads leaderboards, a player's statistics, the history of games and the counts of throws."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.storage.engines.database import Database
from bot.storage.games import as_player
from bot.storage.jobs import JobStore
from bot.storage.posts import PostStore
from bot.storage.schema import careers, members, players, results, rivalries, tallies, throws
from bot.storage.schema.totals import computer_tallies
from bot.storage.standings.highlights import read_highlights
from bot.storage.standings.history import LATEST, Bookmark, Direction, game_ids
from bot.storage.standings.organising import Organising
from bot.storage.standings.periods import DAY_SECONDS, Period, season_span, spans
from bot.storage.standings.ranking import GUILD, KIND, SPAN, TOURNAMENT, USER, Sort, ranking
from bot.storage.standings.rows import rating_in
from bot.storage.standings.seasons import Season, current_season, every_season
from bot.storage.standings.totals import record_tournament
from bot.storage.standings.trophies import Trophies
from bot.tables.players import Level, Person, Player
from bot.tables.results import START_RATING, Rarity, ThrowCount

BOARD_PAGE, HISTORY_PAGE = 10, 5
TREND_GAMES = 10
_NAMESAKES, _SHARED_LETTERS = 40, 6

_PAIR = [USER, sa.bindparam("asker", type_=sa.BigInteger)]
_CAREER = sa.select(careers).filter_by(guild_id=GUILD, kind=KIND, user_id=USER)
_NAME = sa.select(members.c.name).filter_by(guild_id=GUILD, user_id=USER).label("name")
_TALLY = sa.select(tallies, _NAME).filter_by(guild_id=GUILD, kind=KIND, user_id=USER, span=SPAN)
_COMPUTERS = sa.select(computer_tallies).filter_by(guild_id=GUILD, kind=KIND, user_id=USER)
_MEETINGS = (
    sa.select(rivalries)
    .filter_by(guild_id=GUILD, kind=KIND)
    .where(rivalries.c.user_id.in_(_PAIR), rivalries.c.rival_id.in_(_PAIR))
)
_LATEST_RATED = (
    sa.select(results.c.rating_before, results.c.rating_after, results.c.season)
    .filter_by(guild_id=GUILD, kind=KIND, user_id=USER)
    .where(results.c.rating_after.is_not(None))
    .order_by(results.c.ended_at.desc(), results.c.game_id.desc())
    .limit(TREND_GAMES)
)
_LATEST_JUDGED = (
    sa.select(results.c.accuracy, results.c.choices)
    .filter_by(guild_id=GUILD, kind=KIND, user_id=USER, counted=True)
    .where(results.c.choices > 0)
    .order_by(results.c.ended_at.desc(), results.c.game_id.desc())
    .limit(2 * TREND_GAMES)
)
_NAME_PREFIX = sa.func.lower(sa.func.substr(members.c.name, 1, _SHARED_LETTERS))
_THEIR_PREFIXES = (
    sa.select(_NAME_PREFIX)
    .where(members.c.guild_id == GUILD, members.c.user_id.in_(sa.bindparam("user_ids", expanding=True)))
    .correlate(None)
)
_LOOK_ALIKES = (
    sa.select(members.c.user_id, members.c.name)
    .where(members.c.guild_id == GUILD, _NAME_PREFIX.in_(_THEIR_PREFIXES))
    .order_by(members.c.user_id)
    .limit(_NAMESAKES)
)


class Standing(NamedTuple):
    """One person's row on a leaderboard."""

    position: int  # the row's number, from 1; 0 for someone who is not on the leaderboard
    user_id: int
    name: str
    rating: float | None
    rating_gain: float
    games: int
    wins: int
    best_turn: int
    accuracy: float | None
    choices: int
    games_vs_people: int
    wins_vs_people: int
    rank: int  # like the position, but shared by people who are tied


class Board(NamedTuple):
    """One page of a leaderboard, with the asker's own row and the number of people on all pages."""

    page: Sequence[Standing]
    own: Standing | None
    people: int


class Rivalry(NamedTuple):
    """How many games two people finished together, and in how many the player placed ahead of or behind the asker."""

    games: int
    ahead: int
    behind: int


class Score(NamedTuple):
    """A person's games and wins against one computer level."""

    games: int
    wins: int


class Form(NamedTuple):
    """A person's accuracy over their last TREND_GAMES games, and over as many before those, or the few there are."""

    latest: float
    earlier: float
    earlier_games: int


class Career(NamedTuple):
    """One person's statistics for one kind of game in one server."""

    standing: Standing
    people: int
    trend: Sequence[float]  # the rating before the last rated games and after each of them
    streak: int
    best_streak: int
    rarest: Rarity | None
    luck: float | None  # the mean over reviewed games
    rivalry: Rivalry | None
    computers: Mapping[Level, Score]
    season: int
    season_wins: int = 0  # against people
    form: Form | None = None


class Finisher(NamedTuple):
    """One player's result in a past game."""

    player: Player
    score: int
    went_out: bool


class PastGame(NamedTuple):
    id: int
    kind: str
    ended_at: float
    finishers: Sequence[Finisher]  # the winner first
    counted: bool  # in anyone's standings


class History(NamedTuple):
    """One page of a server's finished games."""

    page: Sequence[PastGame]  # the newest first
    more: bool  # there are older games


class Standings:
    """Reads a server's leaderboards, statistics and history."""

    def __init__(self, database: Database, jobs: JobStore, posts: PostStore) -> None:
        self._database = database
        self.organising = Organising(database, jobs, posts)
        self.trophies = Trophies(database)
        self.highlights = partial(read_highlights, database)
        self.record_tournament = partial(record_tournament, database)

    async def seasons(self, guild_id: int) -> Sequence[Season]:
        """Return a server's seasons, from the first to the current one."""
        async with self._database.read() as connection:
            return await every_season(connection, guild_id)

    async def board(
        self, guild_id: int, kind: str, period: Period, sort: Sort, page: int, asker: int, now: float, season: int = 0
    ) -> Board:
        """Return one page of a leaderboard, counting pages from 0.

        `season` applies to `Period.SEASON`, and defaults to the current one.
        """
        first, recent, seasonal = page * BOARD_PAGE, period is Period.DAY, period is Period.SEASON
        values = {"guild_id": guild_id, "kind": kind, "user_id": asker, "first": first + 1, "last": first + BOARD_PAGE}
        async with self._database.browse() as connection:
            season = season or await current_season(connection, guild_id)
            span = season_span(season) if seasonal else spans(now).get(period)
            values |= {"season": season, "span": span, "since": now - DAY_SECONDS}
            query = ranking(sort, recent=recent, seasonal=seasonal, tournaments=recent and kind == TOURNAMENT)
            rows = (await connection.execute(query, values)).all()
        return Board(
            page=[_standing(row) for row in rows if first < row.position <= first + BOARD_PAGE],
            own=next((_standing(row) for row in rows if row.user_id == asker), None),
            people=rows[0].people if rows else 0,
        )

    async def namesakes(self, guild_id: int, user_ids: Collection[int]) -> Sequence[Person]:
        """Return the members whose names begin like these people's, so that every page can tell them apart."""
        async with self._database.browse() as connection:
            rows = await connection.execute(_LOOK_ALIKES, {"guild_id": guild_id, "user_ids": list(user_ids)})
            return [Person(*row) for row in rows]

    async def career(
        self, guild_id: int, kind: str, user_id: int, asker: int, sort: Sort = Sort.RATING
    ) -> Career | None:
        """Return a person's statistics, or None if they have no counted game.

        The rating, its trend and the rank, which is by `sort`, are this season's. The rest covers all time.
        """
        key = {"guild_id": guild_id, "kind": kind, "user_id": user_id, "span": spans(0)[Period.ALL]}
        async with self._database.browse() as connection:
            career = (await connection.execute(_CAREER, key)).first()
            tally = (await connection.execute(_TALLY, key)).first()
            if career is None or tally is None:
                return None
            season = await current_season(connection, guild_id)
            rating = rating_in(season, career._asdict())
            latest = (await connection.execute(_LATEST_RATED, key)).all()[::-1] if rating is not None else []
            sides = {side.user_id: side for side in await connection.execute(_MEETINGS, key | {"asker": asker})}
            computers = (await connection.execute(_COMPUTERS, key)).all()
            judged = (await connection.execute(_LATEST_JUDGED, key)).all() if tally.choices else []
            this_season = ranking(sort, recent=False, seasonal=True, tournaments=False)
            no_page = {"span": season_span(season), "first": 1, "last": 0}
            ranked = (await connection.execute(this_season, key | no_page)).all()
        own = next((_standing(row) for row in ranked if row.user_id == user_id), None)
        latest = [game for game in latest if game.season == season]
        return Career(
            standing=_of_all_time(tally, rating, own),
            people=ranked[0].people if ranked else 0,
            trend=[latest[0].rating_before, *(game.rating_after for game in latest)] if latest else [],
            streak=career.streak,
            best_streak=career.best_streak,
            rarest=Rarity(career.rarest_chance, career.rarest) if career.rarest else None,
            luck=tally.luck_sum / tally.reviews if tally.reviews else None,
            rivalry=Rivalry(sides[asker].games, sides[user_id].ahead, sides[asker].ahead) if sides else None,
            computers={Level(row.level): Score(row.games, row.wins) for row in computers},
            season=season,
            season_wins=own.wins_vs_people if own else 0,
            form=_form(judged),
        )

    async def rating(self, guild_id: int, kind: str, user_id: int) -> float:
        """Return the rating that a person would start their next game with."""
        key = {"guild_id": guild_id, "kind": kind, "user_id": user_id}
        async with self._database.read() as connection:
            season = await current_season(connection, guild_id)
            career = (await connection.execute(_CAREER, key)).mappings().first()
        return (rating_in(season, career) if career else None) or START_RATING

    async def history(
        self, guild_id: int, bookmark: Bookmark = LATEST, kind: str | None = None, user_id: int | None = None
    ) -> History:
        """Return the page of finished games next to a bookmark, optionally of one kind or one player."""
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
        """Return how often each throw has come up in a server, and how often it was expected to."""
        async with self._database.browse() as connection:
            rows = await connection.execute(sa.select(throws).filter_by(guild_id=guild_id, kind=kind))
            return {row.throw: ThrowCount(row.seen, row.expected) for row in rows}


def _standing(row: Any) -> Standing:
    return Standing(*(getattr(row, field) for field in Standing._fields))


def _of_all_time(tally: Any, rating: float | None, this_season: Standing | None) -> Standing:
    """Combine a person's all-time totals with this season's rating and rank."""
    position, rank = (this_season.position, this_season.rank) if this_season else (0, 0)
    accuracy = tally.accuracy_sum / tally.choices if tally.choices else None
    values = {**tally._asdict(), "position": position, "rank": rank, "rating": rating, "accuracy": accuracy}
    return Standing(*(values[field] for field in Standing._fields))


def _form(newest_first: Sequence[Any]) -> Form | None:
    def accuracy(games: Sequence[Any]) -> float:
        return fmean([game.accuracy for game in games], [game.choices for game in games])

    latest, earlier = newest_first[:TREND_GAMES], newest_first[TREND_GAMES:]
    return Form(accuracy(latest), accuracy(earlier), len(earlier)) if earlier else None


def _past_game(rows: Sequence[Any]) -> PastGame:
    finishers = [Finisher(as_player(row), row.score, row.went_out) for row in rows]
    return PastGame(rows[0].game_id, rows[0].kind, rows[0].ended_at, finishers, any(row.counted for row in rows))
