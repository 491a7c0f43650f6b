"""The one way to change a table: take its lock, let the pure table decide, commit, then publish."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from bot.games.versions import for_rules
from bot.runtime.background import Background, backoff
from bot.sessions.batches import Pending, batch_for, decide_each
from bot.sessions.chances import WinChances
from bot.sessions.clocks import Clocks, Timekeeping
from bot.sessions.outages import Part
from bot.storage.engines.database import Conflict, StorageError
from bot.storage.games import Unreadable
from bot.storage.store import Store
from bot.strategy.protocol import Strategy
from bot.tables.refusals import Refusal
from bot.tables.requests import Change, ComputerMove, Request, TimeUp, carry_out, clock_key
from bot.tables.results import Feats, RatingChange, Update
from bot.tables.seating import Abandon
from bot.tables.table import Setup, StopReason, Table
from bot.words import Message

log = logging.getLogger(__name__)

ATTEMPTS = 5  # at a change, while another process keeps getting there first
LONGEST_RETRY_SECONDS = 15
CLOSING_SECONDS = 3
RELOAD_JOB = "reload"  # tells a table's own process that another has changed it
OTHER_CHANNEL = Message("That button belongs to a game in another channel.")
SET_ASIDE = Message("That game's record is damaged, so it was set aside. The channel is free for a new one.")


class Gone(Refusal):
    """The game is unknown, or had to be set aside."""


class Display(Protocol):
    """Shows what has been committed. No method waits."""

    def show(self, update: Update) -> None: ...

    def nudge(self, update: Update, *, ping: bool) -> None: ...

    def drop(self, game_id: int) -> None: ...


@dataclass(slots=True)
class _Session:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    holders: int = 0  # of the lock, and those who wait for it
    waiting: list[Pending] = field(default_factory=list)  # what they have come to ask
    update: Update | None = None  # None: not loaded, or in doubt
    failures: int = 0  # since the last commit


class Sessions:
    """Holds the live tables in memory. A table is loaded when first needed, and its clock starts afresh then."""

    def __init__(
        self,
        store: Store,
        strategies: Mapping[str, Strategy[Any]],
        display: Display,
        timing: Timekeeping,
        is_own: Callable[[Table], bool] = lambda _table: True,
    ) -> None:
        """A table that fails `is_own` is another process's. It can be changed here, but is not timed, drawn or kept."""
        self._is_own = is_own
        self._store = store
        self._strategies = strategies
        self._display = display
        self._now = timing.now
        self._background = Background()
        self._clocks = Clocks(self, self._background, timing)
        self._chances = WinChances(strategies, self._background)
        self._sessions: dict[int, _Session] = {}
        timing.outages.listen(self)

    def __len__(self) -> int:
        return len(self._sessions)

    def __contains__(self, game_id: int) -> bool:
        return game_id in self._sessions

    async def open(self, setup: Setup, *requests: Request) -> Update:
        """Store and show a new table, with `requests` applied. Raises Conflict if the channel has a game."""
        change = carry_out(Table(setup), self._now(), *requests)
        async with self._hold(setup.id) as session:
            try:
                await self._store.games.create(change)
            except Conflict:
                raise
            except StorageError:
                self._recover(setup.id, session)  # it may have been committed all the same
                raise
            log.info("Game %d in channel %d opened: %s", setup.id, setup.channel_id, setup.rules.key)
            return self._publish(session, change.table, {})

    async def submit(self, game_id: int, request: Request, *, channel_id: int | None = None) -> Update:
        """Carry out a request, commit it and show it. Raises Refusal or StorageError.

        With `channel_id`, a request for a game in another channel is refused.
        """
        pending, attempts = Pending(request, channel_id), 0
        with self._queue_for(game_id, pending) as session:
            async with session.lock:
                while pending.answer is None:  # at a party, whoever had the lock before may have answered it
                    if (attempts := attempts + 1) > ATTEMPTS:
                        self._recover(game_id, session)
                        raise Refusal(Message("The table is busy. Please try again."))
                    table = (await self._current(game_id, session, channel_id)).table
                    if not await self._answer(session, table, batch_for(table, pending, session.waiting)):
                        await self._load(game_id, session, show=True)
        if isinstance(pending.answer, Exception):
            raise pending.answer
        return pending.answer

    async def look(self, game_id: int, channel_id: int | None = None) -> Update:
        """Return a game's latest update, loading it if need be. Raises Gone or StorageError."""
        async with self._hold(game_id) as session:
            return await self._current(game_id, session, channel_id)

    async def wake(self, game_id: int) -> Update | None:
        """Load a game and show it, unless it is loaded. Keeps trying if the database fails."""
        async with self._hold(game_id) as session:
            try:
                if session.update is None:
                    await self._load(game_id, session, show=True)
            except Gone:
                pass
            except StorageError as error:
                log.warning("Game %d cannot be loaded yet: %s", game_id, error)
            return session.update

    async def reload(self, game_id: int) -> None:
        """Read a game again and show it, after what is stored beside its log has changed. Raises StorageError."""
        async with self._hold(game_id) as session:
            with suppress(Gone):
                await self._load(game_id, session, show=True)

    async def close(self) -> None:
        await self._background.close(CLOSING_SECONDS)

    async def abandon(self, game_id: int, reason: StopReason = StopReason.UNREACHABLE) -> None:
        """End a game with no result. Raises StorageError."""
        with suppress(Refusal):
            await self.submit(game_id, Abandon(reason))

    # What the interface reports.

    def outage_ended(self, part: Part, part_id: int, began: float) -> None:
        self._clocks.give_back(part, part_id, began)

    def lost_for_good(self, game_id: int) -> None:
        async def abandon() -> None:
            with suppress(StorageError):  # the game is loaded again, and its next redraw leads back here
                await self.abandon(game_id)

        self._background.spawn(("abandon", game_id), abandon)

    # What the clocks set off. Each request names its decision, so a late one is refused.

    async def move_computer(self, table: Table) -> None:
        assert table.in_turn.level
        try:
            action = for_rules(self._strategies, table.rules).choose(table.state, table.in_turn.level)
        except Exception:
            log.exception("Game %d in channel %d: the computer could not choose", table.id, table.setup.channel_id)
            action = table.actions[-1]
        with suppress(Refusal, StorageError):
            await self.submit(table.id, ComputerMove(table.version, action))

    async def time_up(self, table: Table) -> None:
        async with self._hold(table.id) as session:
            if session.update is None:  # a move made in time could not be saved
                return
        with suppress(Refusal, StorageError):
            await self.submit(table.id, TimeUp(clock_key(table)))

    async def nudge(self, table: Table) -> None:
        await self._call_player(table, self._store.games.claim_nudge)

    async def remind(self, table: Table) -> None:
        """Call the player again shortly before a long timer runs out."""

        async def is_up_to_date(table: Table) -> bool:
            return not await self._store.games.has_moved_on(table)

        await self._call_player(table, is_up_to_date)

    async def _call_player(self, table: Table, is_due: Callable[[Table], Awaitable[bool]]) -> None:
        with suppress(Refusal, StorageError):
            update = await self.look(table.id)
            preferences = await self._store.servers.preferences(table.setup.guild_id)
            if update.table.version == table.version and await is_due(update.table):
                self._display.nudge(update, ping=preferences.pings)

    async def deadline_moved(self, table: Table) -> None:
        async with self._hold(table.id) as session:
            if session.update:
                self._publish(session, session.update.table, session.update.ratings)

    @asynccontextmanager
    async def _hold(self, game_id: int) -> AsyncIterator[_Session]:
        """Hold a table's lock."""
        with self._queue_for(game_id) as session:
            async with session.lock:
                yield session

    @contextmanager
    def _queue_for(self, game_id: int, *pending: Pending) -> Iterator[_Session]:
        """Keep a table's session in memory during the block, with these requests waiting in it."""
        session = self._sessions.get(game_id) or self._sessions.setdefault(game_id, _Session())
        session.holders += 1
        session.waiting += pending
        try:
            yield session
        finally:
            session.holders -= 1
            for done in pending:
                session.waiting.remove(done)
            table = session.update and session.update.table
            if not (session.holders or (table.live and self._is_own(table) if table else session.failures)):
                del self._sessions[game_id]

    async def _current(self, game_id: int, session: _Session, channel_id: int | None) -> Update:
        update = session.update or await self._load(game_id, session, show=session.failures > 0)
        if channel_id not in (None, update.table.setup.channel_id):
            raise Gone(OTHER_CHANNEL)
        return update

    async def _answer(self, session: _Session, table: Table, batch: Sequence[Pending]) -> bool:
        """Commit a batch and give each request its answer. Return False if another process has moved first."""
        change, refusals = decide_each(table, self._now(), batch)
        try:
            update = await (self._commit(session, table, change) if change.entries else self._confirm(session, table))
        except StorageError as error:
            for pending in session.waiting:  # those behind would each wait in turn for the same failure
                if pending.answer is None:
                    pending.answer = error if pending in batch else StorageError(str(error), passing=error.passing)
            return True
        if update:
            for pending in batch:
                pending.answer = refusals.get(pending, update)
        return update is not None

    async def _confirm(self, session: _Session, table: Table) -> Update | None:
        """Check that no other process has moved since we loaded the table. Return None if one has."""
        with suppress(StorageError):
            if table.live and await self._store.games.has_moved_on(table):
                return None
        return session.update

    async def _commit(self, session: _Session, table: Table, change: Change) -> Update | None:
        """Store a change and show it. Return None if another process has moved first."""
        try:
            ratings = await self._store.games.append(table, change)
        except Conflict:
            return None
        except BaseException as error:
            log.warning("Game %d in channel %d: a move was not saved: %r", table.id, table.setup.channel_id, error)
            self._recover(table.id, session)
            raise
        session.failures = 0
        if table.live and not change.table.live:
            log.info("Game %d in channel %d %s", table.id, table.setup.channel_id, change.table.phase)
        if not self._is_own(table):
            with suppress(StorageError):  # its process would still find out, at the next click or alarm
                await self._store.jobs.schedule(RELOAD_JOB, table.id, table.setup.guild_id)
        assert session.update
        return self._publish(session, change.table, session.update.ratings if ratings is None else ratings)

    async def _load(self, game_id: int, session: _Session, *, show: bool) -> Update:
        """Read a game from the database. A live one is always shown, since its scorepad may have fallen behind."""
        try:
            stored = await self._read(game_id)
        except StorageError:
            if show:
                self._recover(game_id, session)
            raise
        except Gone:
            session.update, session.failures = None, 0
            self._clocks.stop(game_id)
            self._display.drop(game_id)
            raise
        table, ratings, feats = stored
        return (self._publish if show or table.live else self._keep)(session, table, ratings, feats)

    async def _read(self, game_id: int) -> tuple[Table, Mapping[int, RatingChange], Feats]:
        try:
            stored = await self._store.games.load(game_id)
        except Unreadable as error:
            if await self._store.games.set_aside(game_id, self._now()):
                log.error("Set aside: %s", error)
            raise Gone(SET_ASIDE) from None
        if stored is None:
            raise Gone(Message("That game is not in my records. Start a new one!"))
        table, earned_in = stored.table, self._store.standings.trophies.earned_in
        return table, stored.ratings, () if table.live else await earned_in(table.setup.guild_id, game_id)

    def _recover(self, game_id: int, session: _Session) -> None:
        """Drop a table from memory after a failed commit, stop its clock, and schedule its reloading."""
        session.update = None
        session.failures += 1
        self._clocks.stop(game_id)
        wait = backoff(session.failures, LONGEST_RETRY_SECONDS)
        self._background.schedule(("recover", game_id), wait, partial(self.wake, game_id))

    def _publish(
        self, session: _Session, table: Table, ratings: Mapping[int, RatingChange], feats: Feats = ()
    ) -> Update:
        update = self._keep(session, table, ratings, feats)
        if self._is_own(table):
            self._display.show(update)
        return update

    def _keep(self, session: _Session, table: Table, ratings: Mapping[int, RatingChange], feats: Feats) -> Update:
        """Make this the table's latest update, with its deadline and win chances."""
        if not self._is_own(table):
            session.update = Update(table, None, None, False, ratings, feats)
            return session.update
        chances, exact = self._chances.at(table, session.update)
        session.update = Update(table, self._clocks.deadline(table), chances, exact, ratings, feats)
        return session.update
