"""Makes each match's thread, exactly once, and archives it afterwards.

Discord takes no nonce for a thread. But the gateway reports every thread, and no two matches of a tournament have the
same name, so one whose making we never heard of is recognised and used. `workarounds.ask_for_threads_once` keeps
discord.py from trying again before we have looked.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from typing import Final

import discord

from bot.storage.engines.database import StorageError
from bot.storage.jobs import Job
from bot.storage.tournaments import ARCHIVE_SECONDS, RESULT
from bot.tables.tournament import Tournament
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors, permissions
from bot.ui.scorepad.match import match_name
from bot.words import speaking

log = logging.getLogger(__name__)

RETRY_SECONDS = 10  # long enough for the gateway to report a thread whose request seemed to fail
REFUSED_RETRY_SECONDS = 60
SLOW_SECONDS = 15  # for one thread, before the card says that its match waits
WEEK_MINUTES: Final = 10_080


async def make_threads(services: Services, job: Job) -> float | None:
    """Give a thread to each match that lacks one. Going one at a time keeps within the channel's rate limit."""
    store = services.store.tournaments
    tournament = await store.find(int(job.subject))
    while tournament and (lacking := tournament.without_threads):
        guild = services.client.get_guild(tournament.guild_id)
        if guild is None or guild.unavailable or not _is_connected(services.client, guild):  # its threads are unknown
            return services.now() + RETRY_SECONDS
        channel, number = guild.get_channel(tournament.channel_id), lacking[0]
        if not isinstance(channel, discord.TextChannel):  # it was deleted while the bot was away
            await store.change(tournament.id, Tournament.stopped, services.now())
            return None
        if permissions.missing_in(channel, permissions.TO_OPEN_A_THREAD):
            await _show_delay(services, tournament.id)
            return services.now() + RETRY_SECONDS
        with speaking(tournament.language):
            name = match_name(tournament.bracket.slot(number))
        try:
            thread_id = await _wait_for_thread(services, tournament.id, channel, name)
        except discord_errors.FAILURES as error:
            log.warning("Tournament %d: no thread was made: %s", tournament.id, discord_errors.describe(error))
            await _show_delay(services, tournament.id)
            return services.now() + (RETRY_SECONDS if discord_errors.will_pass(error) else REFUSED_RETRY_SECONDS)
        made = partial(Tournament.with_thread, number=number, thread_id=thread_id)
        tournament = await store.change(tournament.id, made, services.now())
    return None


async def _wait_for_thread(services: Services, tournament_id: int, channel: discord.TextChannel, name: str) -> int:
    """Return a thread's id, and have the card say so if that takes long.

    Discord's limit on new threads can ask for a wait of minutes, which discord.py sleeps out within the request.
    """
    making = asyncio.create_task(_find_or_make(services, channel, name))
    try:
        while not (await asyncio.wait([making], timeout=SLOW_SECONDS))[0]:
            with suppress(StorageError):  # the request must go on
                await _show_delay(services, tournament_id)
        return making.result()
    finally:
        making.cancel()  # if the bot is shutting down


async def _show_delay(services: Services, tournament_id: int) -> None:
    """Have the card say that a match waits for its thread."""
    await services.store.tournaments.change(tournament_id, Tournament.held_up, services.now())


async def _find_or_make(services: Services, channel: discord.TextChannel, name: str) -> int:
    """Return the id of our thread of this name that no match has yet, making it if there is none."""
    ours = (thread for thread in channel.threads if thread.owner_id == channel.guild.me.id and not thread.locked)
    namesakes = {thread.id for thread in ours if thread.name == name}
    if namesakes and (unclaimed := namesakes - await services.store.tournaments.known_threads(namesakes)):
        return min(unclaimed)
    await asyncio.sleep(services.pacer.book(1))
    public = discord.ChannelType.public_thread
    return (await channel.create_thread(name=name, type=public, auto_archive_duration=WEEK_MINUTES)).id


def _is_connected(client: discord.Client, guild: discord.Guild) -> bool:
    shard = client.get_shard(guild.shard_id) if isinstance(client, discord.AutoShardedClient) else None
    return not (shard and shard.is_closed())


async def is_lost(services: Services, thread_id: int) -> bool:
    """Return whether a thread is deleted or locked, so that its match needs another."""
    try:
        thread = services.client.get_channel(thread_id) or await services.client.fetch_channel(thread_id)
    except discord_errors.FAILURES as error:
        return discord_errors.channel_is_gone(error)
    return isinstance(thread, discord.Thread) and thread.locked


async def archive_thread(services: Services, job: Job) -> float | None:
    """Archive a decided match's thread, once nothing goes on in it. Its maker needs no permission for that."""
    tournament_id, number = map(int, job.subject.split(":"))
    tournament = await services.store.tournaments.find(tournament_id)
    thread = services.client.get_channel(tournament.matches[number].thread or 0) if tournament else None
    if not isinstance(thread, discord.Thread) or thread.archived:
        return None
    store = services.store
    if await store.directory.live_in_channel(thread.id) or await store.posts.find(RESULT, job.subject):
        return services.now() + ARCHIVE_SECONDS
    await services.pacer.book_when_idle()
    with suppress(discord.Forbidden, discord.NotFound):
        await thread.edit(archived=True)
    return None
