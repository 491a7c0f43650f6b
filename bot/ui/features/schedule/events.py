"""Takes an occurrence of an event from its card to its lobby and its start. Every step is safe to repeat."""

import logging

import discord

from bot.storage.jobs import AT_ONCE, Job
from bot.storage.schedule import CARD_POST
from bot.tables.schedule import BEFORE_THE_LOBBY, Home, Occurrence, Stage
from bot.ui.features.schedule.kinds import EventKind, event_kinds
from bot.ui.handling.home import is_unavailable, obstacle
from bot.ui.handling.opening import new_game_id
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.words import speaking

log = logging.getLogger(__name__)

LOOK_SECONDS = 5  # between looks at a lobby that is due to start
RETRY_SECONDS = 30  # while a lobby is due and cannot open
SLOW_RETRY_SECONDS = 600


async def advance(services: Services, job: Job) -> float | None:
    """Take an occurrence's next step if it is due, and return when to come back."""
    store = services.store
    if (occurrence := await store.schedule.occurrence(int(job.subject))) is None:
        return None
    kind = event_kinds(services.games)[occurrence.kind]
    if occurrence.stage is Stage.OPEN:
        return await _follow(services, kind, occurrence)
    if occurrence.stage in BEFORE_THE_LOBBY and (home := await store.homes.find(occurrence.guild_id)):
        return await _prepare(services, kind, home, occurrence)
    if await store.posts.find(CARD_POST, occurrence.id):  # it has yet to say how this ended
        return services.now() + SLOW_RETRY_SECONDS
    await store.schedule.delete(occurrence)
    return None


async def _prepare(services: Services, kind: EventKind, home: Home, occurrence: Occurrence) -> float:
    """Announce an occurrence, and then open its lobby, as each falls due."""
    schedule, client, now = services.store.schedule, services.client, services.now()
    announced = occurrence.stage is Stage.ANNOUNCED
    if announced and (lobby := await kind.lobby(services, occurrence)):
        await schedule.opened(occurrence, home.channel_id, lobby.channel_id, lobby.starts_at)
        return AT_ONCE
    if occurrence.is_too_late(now):
        return await _finish(services, occurrence, Stage.SKIPPED)
    if now < (due := occurrence.opens_at if announced else occurrence.card_at):
        return due
    if is_unavailable(client, home.guild_id) or obstacle(client, home, threads=kind.needs_threads):
        return min(now + SLOW_RETRY_SECONDS, max(occurrence.opens_at, now + RETRY_SECONDS))
    if announced:
        return await _open(services, kind, home, occurrence)
    await schedule.announce(occurrence, home.channel_id)
    return AT_ONCE


async def _open(services: Services, kind: EventKind, home: Home, occurrence: Occurrence) -> float:
    """Open the lobby. If there is no room for it, keep trying until the time of its start."""
    preferences = await services.store.servers.preferences(home.guild_id)
    try:
        with speaking(preferences.language or home.language):
            await kind.open(services, home, occurrence, preferences)
    except discord.HTTPException as error:
        if discord_errors.will_pass(error):
            raise
        log.warning("No thread for an event in channel %d: %s", home.channel_id, discord_errors.describe(error))
    if await kind.lobby(services, occurrence):
        return AT_ONCE
    if services.now() < occurrence.starts_at:
        return services.now() + RETRY_SECONDS
    return await _finish(services, occurrence, Stage.NO_ROOM)


async def _follow(services: Services, kind: EventKind, occurrence: Occurrence) -> float:
    """Wait for a lobby to start or close by its own clock, and store which it did."""
    lobby, now = await kind.lobby(services, occurrence), services.now()
    stage = lobby.stage if lobby else Stage.SKIPPED
    if stage is Stage.OPEN and not occurrence.is_too_late(now):
        return max(now, occurrence.starts_at) + LOOK_SECONDS
    if stage is Stage.OPEN:
        await kind.close(services, occurrence)
        stage = Stage.SKIPPED
    return await _finish(services, occurrence, stage)


async def _finish(services: Services, occurrence: Occurrence, stage: Stage) -> float:
    await services.store.schedule.finish(occurrence, stage, services.now(), new_game_id)
    return AT_ONCE
