"""Simulates people playing at many tables at once. Each game that ends is replaced by a new one."""

import asyncio
import time
from collections.abc import Sequence
from typing import NamedTuple, Self

from bot.benchmark.bench import Bench
from bot.benchmark.fixtures import IDS_PER_GAME, live_games
from bot.benchmark.seeding import seed
from bot.tables.table import Setup

PACE = 200  # moves a second, while latency is measured
IN_FLIGHT = 10  # unpaced clicks at once; fixed, or more tables would gain from larger group commits


class Run(NamedTuple):
    latencies: Sequence[float]  # seconds, one for each move
    games_ended: int
    seconds: float
    cpu_seconds: float

    @property
    def moves_per_second(self) -> int:
        return round(len(self.latencies) / self.seconds)

    @property
    def cpu_per_move(self) -> float:
        return self.cpu_seconds / len(self.latencies)


class Traffic:
    def __init__(self, bench: Bench, setups: list[Setup]) -> None:
        self._bench = bench
        self._setups = setups

    @classmethod
    async def begin(cls, bench: Bench, kinds: Sequence[str], tables: int) -> Self:
        """Store and load games at every stage of play, so that they end at the usual rate from the start."""
        services = bench.services
        strategies = [bench.strategies[kind] for kind in kinds]
        fixtures = live_games(strategies, tables, services.now(), bench.discord.new_id(IDS_PER_GAME * tables))
        await seed(services.store.database, bench.strategies, fixtures)
        setups = [(await bench.table(fixture.id)).setup for fixture in fixtures]
        traffic = cls(bench, setups)
        await traffic.run(tables)  # one move each, so that no scorepad is still waiting for a redraw
        return traffic

    async def run(self, moves: int, pace: float | None = None) -> Run:
        """Make moves at `pace` a second, or as fast as possible. Latency counts from when each move was due."""
        latencies: list[float] = []
        endings: list[bool] = []
        in_flight = asyncio.Semaphore(len(self._setups) if pace else IN_FLIGHT)
        began, cpu_before = time.perf_counter(), time.process_time()

        async def play(slot: int) -> None:
            for number in range(slot, moves, len(self._setups)):
                due = began + number / pace if pace else time.perf_counter()
                await asyncio.sleep(due - time.perf_counter())
                async with in_flight:
                    latencies.append(await self._move(slot) - due)
                    endings.append(await self._replace_if_over(slot))

        await asyncio.gather(*map(play, range(len(self._setups))))
        await self._bench.reviews_done()
        return Run(latencies, sum(endings), time.perf_counter() - began, time.process_time() - cpu_before)

    async def _move(self, slot: int) -> float:
        return await self._bench.move(await self._bench.table(self._setups[slot].id))

    async def _replace_if_over(self, slot: int) -> bool:
        bench, setup = self._bench, self._setups[slot]
        if over := await bench.live_table(setup.id) is None:
            self._setups[slot] = await bench.start_game(setup.rules, setup.options, setup.guild_id)
        return over
