"""Taking a name out of the titles that the first release gave its threads."""

import asyncio
import logging
from collections.abc import Iterable

import discord

from bot.ui.kit import discord_errors

log = logging.getLogger(__name__)

BEFORE_THE_NAME = " · "
PAUSE_SECONDS = 0.2  # games have first call on the bot's requests


async def remove_names(client: discord.Client, thread_ids: Iterable[int]) -> None:
    for thread_id in thread_ids:
        try:
            thread = await client.fetch_channel(thread_id)
            ours = isinstance(thread, discord.Thread) and client.user and thread.owner_id == client.user.id
            if isinstance(thread, discord.Thread) and ours and BEFORE_THE_NAME in thread.name:
                await thread.edit(name=thread.name.partition(BEFORE_THE_NAME)[0], archived=False)
        except discord_errors.FAILURES as error:
            log.info("Thread %d keeps its title: %s", thread_id, discord_errors.describe(error))
        await asyncio.sleep(PAUSE_SECONDS)
