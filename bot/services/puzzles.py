"""Provides the daily puzzles, which are stored, and practice puzzles, which are not."""

import asyncio
from collections.abc import Callable, Mapping
from random import SystemRandom
from typing import Any, TypeVar

from cachetools import LRUCache

from bot.games.rules import default_house
from bot.games.versions import for_rules
from bot.storage.games import StoredGame
from bot.storage.store import Store
from bot.strategy.future import SolutionFuture
from bot.strategy.protocol import Strategy
from bot.strategy.puzzles import written
from bot.strategy.puzzles.dealing import deal
from bot.strategy.puzzles.finding import Spot, steps_before
from bot.strategy.puzzles.posing import pose
from bot.strategy.puzzles.puzzle import Puzzle
from bot.strategy.review import Mistake
from bot.tables.log import steps

T = TypeVar("T")

PRACTICE_SETS = 4  # chosen from one search, which is the slow part
_DAYS_IN_MEMORY = 2


class Puzzles:
    """Makes and loads puzzles, doing the slow work in threads so that the event loop stays free."""

    def __init__(self, store: Store, strategies: Mapping[str, Strategy[Any]]) -> None:
        self._store = store
        self._strategies = strategies
        self._rng = SystemRandom()  # so that nobody can work out tomorrow's
        self._days: LRUCache[int, tuple[Puzzle, ...]] = LRUCache(_DAYS_IN_MEMORY)
        self._practice_spots: list[Spot] = []
        self._dealing = asyncio.Lock()
        self._one_at_a_time = asyncio.Lock()  # more threads would take the GIL from the event loop

    async def stored(self, day: int) -> tuple[Puzzle, ...] | None:
        """Return a day's puzzles if they have been made. This needs no solution, and may raise UnknownRules."""
        if day not in self._days:
            if (text := await self._store.daily.puzzles(day)) is None:
                return None
            self._days[day] = await self._in_thread(lambda: written.read(text, self._store.rules))
        return self._days[day]

    async def of_day(self, day: int) -> tuple[Puzzle, ...] | None:
        """Return a day's puzzles, making and storing them if need be.

        Return None while a solution is being built. A game whose build has failed is left out.
        """
        if puzzles := await self.stored(day):
            return puzzles
        async with self._dealing:
            if not await self.stored(day):
                building = [not _fetch(strategy).done() for strategy in self._strategies.values()]
                if any(building) or not (text := await asyncio.to_thread(self._new_day, self._solved())):
                    return None
                await self._store.daily.offer_puzzles(day, text)
        return await self.stored(day)

    async def for_practice(self) -> tuple[Spot, Puzzle] | None:
        """Return a new puzzle from the games whose solutions are ready, or None if there are none."""
        async with self._dealing:
            if not self._practice_spots:
                sets = await asyncio.to_thread(deal, self._solved(), self._rng, PRACTICE_SETS)
                self._practice_spots = [spot for spots in sets for spot in spots]
                self._rng.shuffle(self._practice_spots)
            spot = self._practice_spots.pop() if self._practice_spots else None
        return (spot, puzzle) if spot and (puzzle := await self.at(spot)) else None

    def is_solving(self, kind: str) -> bool:
        """Return whether this kind of game exists but its solution is not ready."""
        return kind in self._strategies and kind not in self._solved()

    async def at(self, spot: Spot) -> Puzzle | None:
        """Rebuild the puzzle at a spot. Return None if there is no such position, or its solution is not ready."""
        if (strategy := self._solved().get(spot.kind)) is None:
            return None

        def posed() -> Puzzle | None:
            before = steps_before(strategy, spot)
            return pose(strategy, before) if before and before[-1].after.winner is None else None

        return await self._in_thread(posed)

    async def from_mistake(self, game: StoredGame, mistake: Mistake) -> Puzzle:
        """Make a puzzle of a mistake that a game's review found. The game's solution must be ready."""

        def posed() -> Puzzle:
            played = [step for step, _ in steps(game.empty, game.entries)]
            reached = [step.after for step in played].index(mistake.state)
            return pose(for_rules(self._strategies, game.table.rules), played[: reached + 1], mistake.played)

        return await self._in_thread(posed)

    def _solved(self) -> dict[str, Strategy[Any]]:
        """Return the strategies whose solutions for the standard rules are ready."""
        return {key: strategy for key, strategy in self._strategies.items() if _fetch(strategy).solution is not None}

    def _new_day(self, strategies: Mapping[str, Strategy[Any]]) -> str | None:
        """Choose a day's puzzles and return them serialised, or None if none were found."""
        [spots] = deal(strategies, self._rng)
        lead_ups = [(strategies[spot.kind], steps_before(strategies[spot.kind], spot)) for spot in spots]
        return written.write((pose(strategy, before), before) for strategy, before in lead_ups) if spots else None

    async def _in_thread(self, work: Callable[[], T]) -> T:
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)


def _fetch(strategy: Strategy[Any]) -> SolutionFuture:
    return strategy.fetch(strategy.rules.default_target, default_house(strategy.rules.house_rules))
