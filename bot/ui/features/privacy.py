"""Handles `/forget-me`, which erases a person's name and id."""

import asyncio
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

import discord

from bot.services.jobs import JobKind
from bot.storage.engines.database import StorageError
from bot.storage.erasure import SCRUB_JOB
from bot.tables.refusals import Refusal
from bot.ui.handling.feature import Command, Feature, Route
from bot.ui.handling.services import Services
from bot.ui.handling.traces import describe_traces
from bot.ui.kit import discord_errors
from bot.ui.kit.ids import Control, number
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation
from bot.ui.kit.text import stacked
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message, _

log = logging.getLogger(__name__)
TITLE_SEPARATOR = " · "  # a thread's title has the game before this, and a person's name after it
PAUSE_SECONDS = 0.2  # between threads, to leave Discord's rate limit to live games
QUIET_WAIT_SECONDS = 1  # after which the person is told to wait
LONGEST_WAIT_SECONDS = 120  # for a request that hangs, or a process that is down and will draw afresh anyway


async def forget_me(services: Services, reply: Reply) -> None:
    """Ask the person to confirm that they want to be erased."""
    question = _(
        "Erase your name, id, ratings, streaks and statistics, in every server? This cannot be undone.\n"
        "You leave any game you are in, and past games show you as a former player. "
        "Messages already posted in Discord stay as they are."
    )
    await reply.tell(confirmation(stacked(question, describe_traces(services)), Control.CONFIRM_FORGET, reply.user_id))


async def confirm_forget(services: Services, reply: Reply, user_id: int) -> None:
    """Erase the person, then take their name out of the titles of game threads."""
    if user_id != reply.user_id:
        raise Refusal(_("That button is not yours. Use `/forget-me`."))
    threads = await services.store.directory.threads_named_after(user_id)
    game_ids = await services.retention.forget(user_id, services.publisher.games_with(user_id))
    drawing = asyncio.create_task(_finish_older_drawing(services, game_ids))
    await asyncio.wait([drawing], timeout=QUIET_WAIT_SECONDS)
    if not drawing.done():
        await reply.edit(Screen(_("Erasing…")))
    await drawing
    await reply.edit(Screen(_("Done: I have erased your name and id. Play again whenever you like.")))
    await _remove_names_from_titles(reply.interaction.client, threads)


async def _finish_older_drawing(services: Services, game_ids: Collection[int]) -> None:
    """Wait until no process has a message on its way that was drawn before the erasure, and so may have the name."""
    with suppress(TimeoutError, StorageError):
        async with asyncio.timeout(LONGEST_WAIT_SECONDS):
            await services.publisher.finish_writes()
            await services.retention.wait_for_other_processes(game_ids)


async def _remove_names_from_titles(client: discord.Client, thread_ids: Iterable[int]) -> None:
    """Shorten each thread's title to the game's name. Log and skip a thread that cannot be renamed."""
    for thread_id in thread_ids:
        try:
            thread = await client.fetch_channel(thread_id)
            if isinstance(thread, discord.Thread) and _opened_by(client, thread) and TITLE_SEPARATOR in thread.name:
                await thread.edit(name=thread.name.partition(TITLE_SEPARATOR)[0], archived=False)
        except discord_errors.FAILURES as error:
            log.info("Thread %d keeps its title: %s", thread_id, discord_errors.describe(error))
        await asyncio.sleep(PAUSE_SECONDS)


def _opened_by(client: discord.Client, thread: discord.Thread) -> bool:
    return client.user is not None and thread.owner_id == client.user.id


def commands(games: GameKinds) -> Iterator[Command]:
    yield Command("forget-me", Message("Erase your name and id everywhere"), forget_me, anywhere=True)


def jobs(services: Services) -> Mapping[str, JobKind]:
    return {SCRUB_JOB: JobKind(lambda job: services.retention.scrub(job, services.now()))}


FEATURE = Feature(commands, {Control.CONFIRM_FORGET: Route(confirm_forget, (number,), anywhere=True)}, jobs=jobs)
