"""Processes that play games on a real database as fast as they can, and report on standard output what they show.

One process forks players for each order on standard input,
so that a player starts in milliseconds and a test can afford to kill many.
"""

import asyncio
import gc
import json
import logging
import multiprocessing
import os
import random
import signal
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot import catalog
from bot.services.jobs import JobKind, JobRunner
from bot.services.reviews import Reviews
from bot.sessions.clocks import Timekeeping
from bot.sessions.manager import Sessions
from bot.sessions.outages import Outages
from bot.storage.engines.database import Conflict, StorageError
from bot.strategy.cache import SolutionCache
from bot.tables.refusals import Refusal
from bot.tables.requests import Play, Start
from bot.tables.seating import AddComputer, Join
from bot.tables.table import REVIEW_JOB, Phase
from tests.support.database_contents import opened
from tests.support.forked import fork
from tests.support.program import PATIENCE
from tests.support.stored_games import ANN, BOB, COMPUTER, new_setup

CHANNELS = {1: ("pigs", 50), 2: ("pigs", 50), 3: ("chickens", 500), 4: ("chickens", 500)}
ENDLESS = 1_000_000  # games in a channel; their ids are channel * ENDLESS, and so on up


def outline(table):
    """What a scorepad would show."""
    state = table.state and [table.state.scores, table.state.seat, table.state.total]
    return json.dumps([table.phase, table.seated, state, table.headline])


def _report(event, **details):
    os.write(1, json.dumps({"event": event, "pid": os.getpid(), **details}).encode() + b"\n")  # whole, or not at all


class _Reporter(logging.Handler):
    """The audience, and an ear on the log."""

    def show(self, update):
        _report("shown", game=update.table.id, length=update.table.length, outline=outline(update.table))

    def nudge(self, update, *, ping):
        self.show(update)

    def drop(self, game_id):
        _report("error", text=f"game {game_id} was dropped")

    def emit(self, record):
        if record.levelno >= logging.ERROR:
            _report("error", text=self.format(record))
        elif record.getMessage().startswith("Running upgrade"):
            _report("migrated", text=record.getMessage())


def _next_request(table, chance):
    """None while a computer is in turn."""
    if table.phase is Phase.LOBBY:
        if len(table.seats) == 1:
            return Join(BOB)
        wants_computer = table.id % 2 and len(table.seats) == 2
        return AddComputer(ANN.user_id, COMPUTER, table.version) if wants_computer else Start(ANN.user_id)
    verbs = [action.verb for action in table.actions if action.keep == table.keep]
    return table.in_turn.user_id and Play(table.in_turn.user_id, table.version, chance.choice(verbs))


async def _let_a_rival_move(store, table):
    while (await store.games.load(table.id)).table.length == table.length:  # noqa: ASYNC110 - another process
        await asyncio.sleep(0.001)


async def _play_channel(store, sessions, channel, games, chance, has_rival):
    kind, target = CHANNELS[channel]
    first = channel * ENDLESS
    owes_a_move = has_rival  # or one process may win every race
    for game_id in range(await store.directory.last_finished(channel) or first, first + games):
        while await store.games.load(game_id) is None:
            with suppress(Conflict, StorageError):
                setup = new_setup(game_id, kind=kind, channel=channel, target=target)
                await sessions.open(setup, Join(ANN))
        while (table := (await sessions.look(game_id)).table).live:
            await asyncio.sleep(chance.random() / 1000)
            if request := _next_request(table, chance):
                with suppress(Refusal, StorageError):
                    update = await sessions.submit(game_id, request)
                    _report("made", game=game_id, length=update.table.length)
                    if owes_a_move:
                        await _let_a_rival_move(store, update.table)
                        owes_a_move = False


async def _play(url, games, seed, together):
    logging.basicConfig(level=logging.WARNING, handlers=[_Reporter()])
    logging.getLogger("alembic.runtime.migration").setLevel(logging.INFO)
    _report("started")
    together.wait(PATIENCE)
    async with opened(url) as store:
        together.wait(PATIENCE)
        strategies = catalog.strategies(SolutionCache(Path("cache"), build=False))
        jobs = JobRunner(store.jobs, time.time, str)
        jobs.register(REVIEW_JOB, JobKind(Reviews(store, strategies, time.time).mark, at_once=1))
        jobs.serve(0, 1)
        sessions = Sessions(
            store, strategies, _Reporter(), Timekeeping(time.time, time.monotonic, 0, Outages(time.monotonic))
        )
        await asyncio.gather(
            *(_play_channel(store, sessions, c, games, random.Random(seed + c), together.parties > 1) for c in CHANNELS)
        )
        await asyncio.gather(sessions.close(), jobs.close())


def _take_orders():
    gc.freeze()  # or each player would copy every page
    forking = multiprocessing.get_context("fork")
    for url, games, seeds in map(json.loads, sys.stdin):
        together = forking.Barrier(len(seeds))
        players = [
            forking.Process(target=lambda *order: asyncio.run(_play(*order)), args=(url, games, seed, together))
            for seed in seeds
        ]
        for player in players:
            player.start()
        for player in players:
            player.join()
        _report("ended", statuses=[player.exitcode for player in players])


class Players:
    """The test's end of the pipes."""

    def __init__(self, process):
        self._process = process
        self._reports = []

    def reported(self, event):
        return [report for report in self._reports if report["event"] == event]

    def start(self, url, *, seeds, games=ENDLESS):
        """One process for each seed, all at the same moment, to play until each channel has seen so many games."""
        self._process.stdin.write(json.dumps([url, games, list(seeds)]).encode() + b"\n")

    async def next(self, event):
        while True:
            report = json.loads(await asyncio.wait_for(self._process.stdout.readline(), PATIENCE))
            self._reports.append(report)
            if report["event"] == event:
                return report
            assert report["event"] not in ("error", "ended"), report

    async def statuses(self):
        return (await self.next("ended"))["statuses"]


@asynccontextmanager
async def busy_players():
    process = await fork(_take_orders)
    try:
        yield Players(process)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()  # it may not have its own group yet
        _, errors = await process.communicate()
        sys.stderr.write(errors.decode())
