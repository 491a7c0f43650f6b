"""Builds the bot from its parts, and shuts them down in order."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import discord

from bot import catalog
from bot.games.versions import Versioned
from bot.runtime.background import Background
from bot.runtime.config import Settings
from bot.services.jobs import LONGEST_SLEEP, JobKind, JobRunner
from bot.services.names import Names
from bot.services.puzzles import Puzzles
from bot.services.retention import Retention
from bot.services.reviews import Reviews
from bot.sessions.clocks import Timekeeping
from bot.sessions.manager import RELOAD_JOB, Sessions
from bot.sessions.outages import Outages, shard_of
from bot.storage.engines.address import parse_address
from bot.storage.engines.connections import open_database
from bot.storage.engines.database import StorageError
from bot.storage.jobs import Job
from bot.storage.store import Store
from bot.strategy.cache import SolutionCache
from bot.tables.table import REVIEW_JOB, Table
from bot.ui.connection.client import Client
from bot.ui.features import all_features
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.limits import Throttle
from bot.ui.kit.screen import Screen
from bot.ui.presenters.game_kind import GameKind
from bot.ui.publishing.pacer import Pacer
from bot.ui.publishing.posts import Poster
from bot.ui.publishing.publisher import Publisher
from bot.ui.publishing.writer import WritingTools
from bot.ui.scorepad.drawing import draw_scorepad
from bot.ui.scorepad.notice import RESULTS_SHOWN, has_news, results_notice

Clock = Callable[[], float]
SHARED_POLL_SECONDS = 2  # between looks for jobs, where processes with other shards store some


def now() -> float:
    """Return the time by discord.py's clock, which the demo and the tests move."""
    return discord.utils.utcnow().timestamp()


@asynccontextmanager
async def open_bot(
    settings: Settings, cache: SolutionCache, now: Clock = now, monotonic: Clock = now
) -> AsyncIterator[Client]:
    """Open the database and yield the whole bot, not yet connected to Discord. Raises Fatal.

    The default clocks are for a simulated Discord. For the real one, pass `time.time` and `time.monotonic`.
    """
    cache.fetch_stored(catalog.LARGE_SOLUTIONS)
    database = await open_database(parse_address(settings.database_url))
    try:
        timing = Timekeeping(now, monotonic, settings.computer_delay, Outages(monotonic))
        wire = partial(_wire, settings, Store(database, catalog.RULES), catalog.games(cache), timing)
        client = Client(settings, timing.outages, wire)
        try:
            yield client
        finally:
            await client.wind_down()
    finally:
        await database.close()


def _wire(
    settings: Settings, store: Store, games: Versioned[GameKind], timing: Timekeeping, client: Client
) -> Services:
    """Create the services that handlers use, and connect them to each other."""
    strategies, now, monotonic = games.map(lambda game: game.strategy), timing.now, timing.monotonic
    share = len(settings.shard_ids) / settings.shard_count if settings.shard_ids and settings.shard_count else 1
    gallery, pacer, drawing = Gallery(), Pacer(monotonic, share), Background()
    draw, notice = partial(draw_scorepad, games, gallery), partial(_notice, games, store)
    publisher = Publisher(
        WritingTools(client, store.placements, draw, notice, monotonic, pacer, drawing), timing.outages
    )
    sessions = Sessions(store, strategies, publisher, timing, partial(_is_own, settings))
    jobs = JobRunner(store.jobs, now, _describe_expected, SHARED_POLL_SECONDS if share < 1 else LONGEST_SLEEP)
    services = Services(
        client=client,
        settings=settings,
        games=games,
        store=store,
        sessions=sessions,
        reviews=Reviews(store, strategies, now),
        retention=Retention(store, sessions, publisher),
        publisher=publisher,
        gallery=gallery,
        throttle=Throttle(monotonic),
        names=Names(store.servers),
        puzzles=Puzzles(store, strategies),
        jobs=jobs,
        poster=Poster(client, store.posts, jobs, pacer, drawing, now),
        pacer=pacer,
        now=now,
        monotonic=monotonic,
    )
    jobs.register(REVIEW_JOB, JobKind(partial(services.reviews.mark, redraw=sessions.reload), at_once=1))
    jobs.register(RELOAD_JOB, JobKind(partial(_reload, services)))
    for feature in all_features():
        services.retention.register(feature.cleanup(services))
        for name, job in feature.jobs(services).items():
            jobs.register(name, job)
        for name, post in feature.posts(services).items():
            services.poster.register(name, post)
    return services


async def _reload(services: Services, job: Job) -> None:
    """Take in another process's change of a table. The job lasts until no earlier drawing can still land."""
    await services.sessions.reload(int(job.subject))
    await services.publisher.finish_writes()


def _is_own(settings: Settings, table: Table) -> bool:
    """Return whether this process has the shard of a table's server. A direct table is any process's."""
    if not (settings.shard_ids and settings.shard_count and table.venue.bot_can_post):
        return True
    return shard_of(table.setup.guild_id, settings.shard_count) in settings.shard_ids


def _describe_expected(error: Exception) -> str | None:
    """Describe a failure of Discord or the database for the log. Return None for any other error."""
    return discord_errors.describe(error) if isinstance(error, (*discord_errors.FAILURES, StorageError)) else None


async def _notice(games: Versioned[GameKind], store: Store, table: Table) -> Screen | None:
    if not has_news(table):
        return None
    return results_notice(games, table, *await store.games.finished_in(table.setup.channel_id, RESULTS_SHOWN))
