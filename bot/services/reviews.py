"""Reviews finished games in a worker thread, and stores each player's accuracy, luck and feats with the result."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from bot.games.versions import for_rules
from bot.services.fair_queue import FairQueue
from bot.services.feats import Performance, feats_of
from bot.storage.games import StoredGame, Unreadable
from bot.storage.jobs import Job
from bot.storage.listings import Listing, look_up
from bot.storage.standings.rows import Marks
from bot.storage.standings.totals import record_review
from bot.storage.store import Store
from bot.strategy.protocol import Strategy
from bot.strategy.review import Mistake, Review, review
from bot.tables import record
from bot.tables.log import steps
from bot.tables.refusals import Refusal
from bot.tables.table import Phase, Table
from bot.words import Message

log = logging.getLogger(__name__)

T = TypeVar("T")

UNSOLVED_SECONDS = 15  # until a review is tried again, while its solution is being built
UNREADABLE_SECONDS = 86_400  # likewise for a game that does not replay, which an upgrade may mend
KEPT_REVIEWS, KEPT_STEPS = 100, 30_000  # the cache's limits: reviews, and the moves in all of them
MARATHON = 1_500  # log entries; a longer game can take seconds to review, so such games have their own queue
_STOPPED = Message("That game was stopped, so there is no result to review.")
_NOT_HERE = Message("I have no record of that game here.")


class Studied(NamedTuple):
    """A finished game and its review."""

    table: Table
    review: Review
    marks: Sequence[Marks]  # by seat
    feats: Mapping[int, Sequence[str]]  # by seat, whether or not they are new to the player

    def seat_of(self, user_id: int) -> int | None:
        """Return a person's seat, even if they went out, or None if they did not play."""
        return next((seat for seat, player in enumerate(self.table.seated) if player.user_id == user_id), None)

    def mistakes_of(self, user_id: int) -> tuple[Mistake, ...]:
        seat = self.seat_of(user_id)
        return () if seat is None else self.review.players[seat].mistakes


def _cache_size(studied: Studied) -> int:
    """Return a review's size in the cache: its number of moves, within two bounds.

    The lower bound limits the cache to KEPT_REVIEWS, and the upper one lets even the longest game fit.
    """
    return min(max(len(studied.review.curve), KEPT_STEPS // KEPT_REVIEWS), KEPT_STEPS)


class Reviews:
    """Produces the reviews and records of ended games. The heavy work is queued, and reviews are cached."""

    def __init__(self, store: Store, strategies: Mapping[str, Strategy[Any]], now: Callable[[], float]) -> None:
        self._store = store
        self._strategies = strategies
        self._now = now
        self._ordinary, self._marathons = FairQueue(), FairQueue()
        self._cache: LRUCache[int, Studied] = LRUCache(KEPT_STEPS, getsizeof=_cache_size)

    async def find(self, game_id: int, guild_id: int, channel_id: int) -> Listing:
        """Return a game's listing. Raises Refusal unless it was played in the asker's server or channel."""
        listing = await look_up(self._store.database, game_id)
        if listing is None or not listing.visible_from(guild_id, channel_id):
            raise Refusal(_NOT_HERE)
        return listing

    def covers(self, listing: Listing) -> bool:
        """Return whether this kind of game has reviews. Parties do not."""
        return listing.kind in self._strategies

    async def study(self, listing: Listing) -> Studied | None:
        """Return a game with its review, or None while its solution is being built. Raises Refusal."""
        if not self.covers(listing):
            raise Refusal(Message("A party has no review."))
        if listing.ending == Phase.STOPPED:
            raise Refusal(_STOPPED)
        if not (studied := self._cache.get(listing.id)):
            async with self._turn(listing.origin, listing.length):
                # Whoever was ahead in the queue may have asked for the same game.
                studied = self._cache.get(listing.id) or await self._compute(await self._load_ended(listing))
        if studied and studied.table.phase is not Phase.FINISHED:  # it was stopped meanwhile
            raise Refusal(_STOPPED)
        return studied and studied._replace(table=studied.table._replace(players=listing.players))

    async def finished(self, listing: Listing) -> Table:
        """Load a finished game without reviewing it. Raises Refusal."""
        async with self._turn(listing.origin, listing.length):
            table = (await self._load_ended(listing)).table
        if table.phase is not Phase.FINISHED:
            raise Refusal(_STOPPED)
        return table

    async def record_of(self, listing: Listing) -> bytes:
        """Return an ended game's downloadable record, as JSON. Raises Refusal."""
        async with self._turn(listing.origin, listing.length):
            game = await self._load_ended(listing)
            return await asyncio.to_thread(record.export, game.empty, game.entries)

    async def run_queued(self, listing: Listing, job: Callable[[], T]) -> T:
        """Queue other heavy work on a game, such as drawing its chart, and run it in a thread. Raises Refusal."""
        async with self._turn(listing.origin, listing.length):
            return await asyncio.to_thread(job)

    async def mark(self, job: Job, redraw: Callable[[int], Awaitable[None]] | None = None) -> float | None:
        """Review the finished game that a job names, and store each player's accuracy, luck and feats.

        If it earned a feat, call `redraw` with its id, since the final scorepad names those.
        """
        try:
            game = await self._store.games.load(int(job.subject))
        except Unreadable as error:
            log.error("Not reviewed: %s", error)
            return self._now() + UNREADABLE_SECONDS
        if game is None:
            return None
        async with self._turn(None, game.table.length):  # a queue of its own, which no server can fill
            studied = self._cache.get(game.table.id) or await self._compute(game)
        if studied is None:
            return self._now() + UNSOLVED_SECONDS
        await record_review(self._store.database, game.table, studied.marks, studied.feats)
        earned_in = self._store.standings.trophies.earned_in
        if redraw and studied.feats and await earned_in(job.guild_id, game.table.id):
            await redraw(game.table.id)
        return None

    def _turn(self, origin: int | None, length: int) -> AbstractAsyncContextManager[None]:
        """Return the lock to hold during heavy work on a game from this server or channel, with a log this long."""
        return (self._marathons if length > MARATHON else self._ordinary).turn(origin)

    async def _load_ended(self, listing: Listing) -> StoredGame:
        try:
            game = await self._store.games.load(listing.id)
        except Unreadable:
            raise Refusal(Message("That game's record is damaged, so I can't open it.")) from None
        if game is None:
            raise Refusal(_NOT_HERE)
        if game.table.live or game.table.state is None:
            raise Refusal(Message("That game has not been played to its end."))
        return game

    async def _compute(self, game: StoredGame) -> Studied | None:
        """Review a game and cache the result. Return None while its solution is being built."""
        strategy, options = for_rules(self._strategies, game.table.rules), game.table.options
        if not strategy.ready(options.target, options.house):
            return None
        if studied := await asyncio.to_thread(study_game, strategy, game):
            self._cache[game.table.id] = studied
        return studied


def study_game(strategy: Strategy[Any], game: StoredGame) -> Studied | None:
    """Review a finished game, and find its marks and feats. Return None if its solution is not ready."""
    table, played = game.table, [step for step, _ in steps(game.empty, game.entries)]
    if (reviewed := review(strategy, played)) is None:
        return None
    seats = [Performance(table, seat, played, reviewed) for seat in range(len(reviewed.players))]
    marks = [Marks(own.judged.accuracy, own.judged.choices, own.judged.luck, own.won_from) for own in seats]
    feats = {own.seat: done for own in seats if (done := feats_of(own))}
    # Players are left out, so that the cache holds no name after /forget-me.
    return Studied(table._replace(players=()), reviewed, marks, feats)
