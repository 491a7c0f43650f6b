"""Measures parties in which everyone presses Stay within a second."""

import asyncio
import time
from collections.abc import Sequence
from itertools import product

from bot.benchmark.bench import Bench, open_bench
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, median_and_p99, milliseconds
from bot.benchmark.scripts import people
from bot.errors import Fatal
from bot.games.party import MAX_GUESTS, PARTY
from bot.runtime.workers import Progress
from bot.tables.options import PACES, Options
from bot.tables.players import Person
from bot.tables.requests import TimeUp, clock_key
from bot.tables.table import Setup
from bot.ui.kit.ids import Control
from bot.ui.scorepad.party.parts import PartyControl

PARTIES = (1, 5)  # at the same moment
ROUNDS = 5
BURST_SECONDS = 1

Crowd = tuple[Setup, Sequence[Person]]


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    size, rounds = plan.scaled(MAX_GUESTS, least=2), plan.scaled(ROUNDS, least=2)
    cases = list(product(plan.engines, PARTIES))
    rows: list[list[str | int]] = []
    for engine, parties in cases:
        async with plan.engines[engine]() as url, open_bench(url, plan.cache_folder) as bench:
            crowds = [await _begin(bench, size) for _ in range(parties)]
            waits: list[float] = []
            cpu_before = time.process_time()
            for _ in range(rounds):
                for burst in await asyncio.gather(*(_round(bench, crowd, plan.scale) for crowd in crowds)):
                    waits += burst
            cpu = (time.process_time() - cpu_before) / len(waits)
            bench.discord.refusals -= len(waits)  # a Stay's private score is no refusal
            bench.require_no_refusals()
        slowest = milliseconds(max(waits))
        rows.append([engine, parties, size, len(waits), milliseconds(cpu), *median_and_p99(waits), slowest])
        progress(len(rows) / len(cases))
    columns = ("Engine", "Parties", "People in each", "Stays", "CPU per Stay", "Median", "p99", "Slowest")
    return [Report("Parties", columns, rows)]


async def _begin(bench: Bench, size: int) -> Crowd:
    """Start a party at the slowest pace and highest target, so that the clock never throws and nobody wins."""
    rules, guests = bench.services.games[PARTY].rules, people(*(bench.discord.new_id() for _ in range(size)))
    options = Options(max(rules.targets), frozenset(), PACES[-1])
    setup = await bench.open_lobby(rules, options, bench.discord.new_id(), guests[0])
    for guest in guests[1:]:
        await bench.click(setup, guest, Control.JOIN)
    await bench.click(setup, guests[0], Control.START)
    return setup, guests


async def _round(bench: Bench, crowd: Crowd, scale: float) -> list[float]:
    """Have everyone Stay, and return the seconds from when each was due until it was stored and confirmed."""
    setup, guests = crowd
    table = await bench.table(setup.id)
    while not table.current.total:
        table = (await bench.services.sessions.submit(setup.id, TimeUp(clock_key(table)))).table
    began = time.perf_counter()

    async def stay(number: int, guest: Person) -> float:
        due = began + scale * BURST_SECONDS * number / len(guests)
        await asyncio.sleep(due - time.perf_counter())
        await bench.click(setup, guest, PartyControl.STAY, table.turn)
        return time.perf_counter() - due

    waits = await asyncio.gather(*(stay(number, guest) for number, guest in enumerate(guests)))
    stored = await bench.services.store.games.load(setup.id)
    if stored is None or stored.table.current.scores != tuple(s + table.current.total for s in table.current.scores):
        raise Fatal("A Stay was not stored. The log may say why.")
    return waits
