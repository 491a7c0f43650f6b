"""`/forget-me`, which erases a person."""

import asyncio
import logging
from collections.abc import Iterable, Iterator

import discord

from bot.tables.refusals import Refusal
from bot.ui.handling.feature import Command, Feature, Route
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.ui.kit.ids import Control, number
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message, _

log = logging.getLogger(__name__)
BEFORE_THE_NAME = " · "
PAUSE_SECONDS = 0.2  # games have first call on the bot's requests


async def forget_me(services: Services, reply: Reply) -> None:
    question = _(
        "Erase your name, id, ratings, streaks and statistics, in every server? This cannot be undone.\n"
        "You leave any game you are in, and past games show you as a former player. "
        "Messages already posted in Discord stay as they are."
    )
    await reply.tell(confirmation(question, Control.CONFIRM_FORGET, reply.user_id))


async def confirm_forget(services: Services, reply: Reply, user_id: int) -> None:
    if user_id != reply.user_id:
        raise Refusal(_("That button is not yours. Use `/forget-me`."))
    threads = await services.store.directory.threads_named_after(user_id)
    await services.retention.forget(user_id)
    await reply.edit(
        Screen(_("Done: I have erased your name and id. Play again whenever you like, with a clean slate."))
    )
    await remove_names(reply.interaction.client, threads)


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


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("forget-me", Message("Erase your name and id everywhere"), forget_me, anywhere=True)


FEATURE = Feature(commands, {Control.CONFIRM_FORGET: Route(confirm_forget, (number,), anywhere=True)})
