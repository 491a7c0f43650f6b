"""Measures the morning on which every server's post is due at the same 09:00, while people go on playing."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from unittest.mock import patch
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from discord.http import Route

from bot import catalog
from bot.benchmark.bench import POLL_SECONDS, Bench, open_bench
from bot.benchmark.plan import Plan
from bot.benchmark.report import Report, median_and_p99, milliseconds
from bot.benchmark.scripts import usual_options
from bot.benchmark.traffic import Traffic
from bot.errors import Fatal
from bot.runtime.workers import Progress
from bot.storage import schema
from bot.storage.daily import day_of
from bot.storage.homes import MORNING_JOB
from bot.storage.schema.daily import daily_server_days
from bot.tables.options import TIMERS
from bot.tables.schedule import DAY_SECONDS, MORNING, Home

SERVERS, TABLES = 10_000, 100
PACE = 50  # moves a second, beside one turn ping a second
IDLE_SECONDS, QUIET_SECONDS = 130, 20  # the first is long enough for the job runner to look once
SOLVERS = (1, 2, 3)  # the user ids on every server's board
STALLED_SECONDS = 60
KIND = next(iter(catalog.RULES))


async def measure(plan: Plan, progress: Progress) -> list[Report]:
    posts: list[list[str | int]] = []
    play: list[list[str | int]] = []
    for engine, scratch in plan.engines.items():
        async with scratch() as url, open_bench(url, plan.cache_folder) as bench:
            bench.load_solved_tables()
            channels = await _seed_homes(bench, plan.scaled(SERVERS))
            idle = await _idle_cpu(IDLE_SECONDS * plan.scale)
            traffic = await Traffic.begin(bench, [KIND], plan.scaled(TABLES))
            quiet = [await _second_of_play(bench, traffic) for _ in range(plan.scaled(QUIET_SECONDS))]
            busy, seconds = await _morning(bench, traffic, channels)
            bench.require_no_refusals()
        posts.append([engine, len(channels), f"{idle:.3%}", f"{seconds:,.0f} s", f"{len(channels) / seconds:.1f}"])
        for name, run in (("Before 09:00", quiet), ("During the posts", busy)):
            clicks, pings = [click for second, _ping in run for click in second], [ping for _clicks, ping in run]
            play.append([engine, name, *median_and_p99(clicks), len(pings), milliseconds(max(pings))])
        progress(len(posts) / len(plan.engines))
    return [
        Report("Morning posts", ("Engine", "Servers", "CPU while waiting", "All posted in", "Posts/s"), posts),
        Report("Play at 09:00", ("Engine", "When", "Median click", "p99", "Turn pings", "Slowest ping"), play),
    ]


async def _seed_homes(bench: Bench, servers: int) -> list[int]:
    """Store servers with news to tell, in a zone where it is just past 09:00, and return their home channels."""
    now = bench.services.now()
    hours_west = (datetime.fromtimestamp(now, UTC).hour - MORNING.hour + 12) % 24 - 12
    zone = ZoneInfo(f"Etc/GMT{hours_west:+}")
    today = datetime.fromtimestamp(now, zone).date()
    guilds = [bench.discord.add_server(channels=1, roles=0) for _ in range(servers)]
    homes = [Home(guild.id, guild.channels[0].id, zone, "en", today - timedelta(1)) for guild in guilds]
    day = day_of(homes[0].morning_of(today)) - 1
    solved = {"day": day, "answers": "00000", "marks": "11111", "cost": 0, "streak": 1}
    rows: dict[sa.Table, list[dict[str, Any]]] = {
        schema.homes: [home._asdict() | {"zone": zone.key, "last_morning": str(home.last_morning)} for home in homes],
        schema.daily_tries: [{"user_id": user, **solved} for user in SOLVERS],
        schema.daily_entrants: [
            {"guild_id": guild.id, "day": day, "user_id": user, "name": f"Solver {user}"}
            for guild in guilds
            for user in SOLVERS
        ],
        daily_server_days: [{"guild_id": guild.id, "day": day} for guild in guilds],
        schema.jobs: [
            {"kind": MORNING_JOB, "subject": str(guild.id), "guild_id": guild.id, "due_at": now + DAY_SECONDS}
            for guild in guilds
        ],
    }
    async with bench.services.store.jobs.write() as connection:
        for table, values in rows.items():
            await connection.execute(table.insert(), values)
    return [home.channel_id for home in homes]


async def _idle_cpu(seconds: float) -> float:
    """Return the share of a core that the bot uses while it only waits."""
    await asyncio.sleep(10 * POLL_SECONDS)  # for the look that the new jobs set off
    before = time.process_time()
    await asyncio.sleep(seconds)
    return (time.process_time() - before) / seconds


async def _morning(
    bench: Bench, traffic: Traffic, channels: Sequence[int]
) -> tuple[list[tuple[Sequence[float], float]], float]:
    """Make every morning due, and play until all are posted. Return each second of play, and how long it all took."""
    homes, posted, request = set(channels), Counter[int](), bench.client.http.request
    began = latest = time.perf_counter()

    async def count_posts(route: Route, **options: Any) -> Any:
        nonlocal latest
        if route.channel_id in homes:
            posted[int(route.channel_id)] += 1
            latest = time.perf_counter()
        return await request(route, **options)

    played: list[tuple[Sequence[float], float]] = []
    with patch.object(bench.client.http, "request", count_posts):
        async with bench.services.store.jobs.write() as connection:
            await connection.execute(schema.jobs.update().filter_by(kind=MORNING_JOB).values(due_at=0))
        while not played or (len(posted) < len(homes) and time.perf_counter() - latest < STALLED_SECONDS):
            played.append(await _second_of_play(bench, traffic))
    if posted != Counter(homes):
        raise Fatal("Not every server got exactly one morning post. The log may say why.")
    return played, latest - began


async def _second_of_play(bench: Bench, traffic: Traffic) -> tuple[Sequence[float], float]:
    """Return the seconds that each click took, and the seconds that a turn ping took."""
    run, ping = await asyncio.gather(traffic.run(PACE, PACE), _ping(bench))
    return run.latencies, ping


async def _ping(bench: Bench) -> float:
    """Start a game, and return the seconds from when its turn ping is due until it has been posted."""
    services, rules = bench.services, catalog.RULES[KIND]
    setup = await bench.start_game(rules, replace(usual_options(rules), timer=TIMERS[-1]), bench.discord.new_id())
    update, before = await services.sessions.look(setup.id), services.publisher.link(setup.id)
    due = time.perf_counter()
    services.publisher.nudge(update, ping=True)
    while services.publisher.link(setup.id) == before and time.perf_counter() - due < STALLED_SECONDS:  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    return time.perf_counter() - due
