"""Reviewing finished games, away from the event loop, and keeping each player's marks with the result."""

import asyncio
import logging
from collections import deque
from collections.abc import Mapping
from typing import Any

from bot.games.versions import for_rules
from bot.sessions.background import Background
from bot.storage.engines.database import StorageError
from bot.storage.games import StoredGame, Unreadable
from bot.storage.standings.totals import Marks, record_review
from bot.storage.store import Store
from bot.strategy.protocol import Strategy
from bot.strategy.review import Review, review
from bot.tables.log import steps

log = logging.getLogger(__name__)

RETRY_SECONDS = 30


class Reviews:
    def __init__(self, store: Store, strategies: Mapping[str, Strategy[Any]]) -> None:
        self._store = store
        self._strategies = strategies
        self._background = Background()
        self._one_at_a_time = asyncio.Lock()  # threads share the interpreter with the event loop
        self._queue: deque[int] = deque()
        self._later: set[int] = set()

    async def of(self, game: StoredGame) -> Review | None:
        """None while the game's solved table is being built."""
        strategy, options = for_rules(self._strategies, game.table.rules), game.table.options
        if not strategy.ready(options.target, options.house):
            return None
        async with self._one_at_a_time:
            return await asyncio.to_thread(
                lambda: review(strategy, [step for step, _ in steps(game.empty, game.entries)])
            )

    def queue(self, game_id: int) -> None:
        self._queue.append(game_id)
        if len(self._queue) == 1:
            self._background.spawn("reviews", self._work)

    async def close(self) -> None:
        await self._background.close()

    async def _work(self) -> None:
        while self._queue:
            game_id = self._queue[0]
            try:
                done = await self._mark(game_id)
            except StorageError:
                done = False
            except Unreadable as error:
                log.error("Not reviewed: %s", error)
                done = True
            except Exception:
                log.exception("Game %d could not be reviewed", game_id)
                done = True
            self._queue.popleft()
            if not done:
                self._later.add(game_id)
                if not self._background.is_scheduled("retry"):
                    self._background.schedule("retry", RETRY_SECONDS, self._retry)

    async def _retry(self) -> None:
        while self._later:
            self.queue(self._later.pop())

    async def _mark(self, game_id: int) -> bool:
        game = await self._store.games.load(game_id)
        if game is None:
            return True
        reviewed = await self.of(game)
        if reviewed is not None:
            marks = [Marks(player.accuracy, player.choices, player.luck) for player in reviewed.players]
            await record_review(self._store.database, game.table, marks)
        return reviewed is not None
