"""Sends the messages that the bot posts by itself: announcements, and cards that follow a state.

Each is a stored job, so it is tried until it lands, by one process at a time. Changes that arrive while it is being
drawn share the next run.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import discord

from bot.runtime.background import Background
from bot.services.jobs import JobKind, JobRunner
from bot.storage.jobs import AT_ONCE, Job
from bot.storage.posts import Post, PostStore
from bot.storage.shards import Shards
from bot.ui.kit import discord_errors
from bot.ui.kit.screen import Screen
from bot.ui.publishing.messengers import ByBotToken, with_nonce
from bot.ui.publishing.pacer import Pacer

log = logging.getLogger(__name__)

REFUSED_RETRY_SECONDS = 300  # Discord counts refusals against the bot


class Drawn(NamedTuple):
    """What a post should show now."""

    screen: Screen
    pings: Collection[int] = ()  # the people whom it notifies, when it is first posted
    role_id: int | None = None  # likewise
    final: bool = True  # it will not change again, so it is forgotten once it shows this


class PostKind(NamedTuple):
    """How the posts of one kind are drawn and sent."""

    draw: Callable[[Post], Awaitable[Drawn | None]]  # None drops the post, and leaves any message as it is
    # Hears that Discord refused it or that its channel is gone, and returns whether to try again in a while.
    refused: Callable[[Post, discord.HTTPException], Awaitable[bool]] | None = None
    urgent: bool = True  # if not, it waits until nothing else wants the bot token


class Poster:
    """Posts, edits and moves stored posts, and brings back those that are deleted."""

    def __init__(
        self,
        client: discord.Client,
        store: PostStore,
        jobs: JobRunner,
        pacer: Pacer,
        drawing: Background,
        now: Callable[[], float],
    ) -> None:
        self._client = client
        self._store = store
        self._jobs = jobs
        self._pacer = pacer
        self._drawing = drawing
        self._now = now
        self._watched: dict[int, Post] = {}  # by message, so that other deletions cost no query

    def register(self, name: str, kind: PostKind) -> None:
        self._jobs.register(name, JobKind(partial(self._run, kind)))

    async def watch(self, shards: Shards) -> None:
        """Load which messages are posts, after a start."""
        self._watched |= {post.message_id or 0: post for post in await self._store.posted(shards)}

    def among(self, message_ids: Collection[int]) -> list[Post]:
        """Return the posts that have these messages."""
        return [self._watched[message_id] for message_id in message_ids if message_id in self._watched]

    async def _run(self, kind: PostKind, job: Job) -> float | None:
        await self._wait_for_turn(kind)  # before drawing, since the wait can be long
        with self._drawing.under_way():
            post = await self._store.find(job.kind, job.subject)
            return await self._draw_and_show(post, kind, job) if post else None

    async def _draw_and_show(self, post: Post, kind: PostKind, job: Job) -> float | None:
        if (drawn := await kind.draw(post)) is None:
            await self._forget(post)
            return None
        try:
            shown = await self._show(post, drawn, kind)
        except discord.HTTPException as error:
            if discord_errors.will_pass(error):
                raise
            return await self._after_refusal(post, kind, error)
        if drawn.final:
            await self._forget(shown)
        # After a failed run, Discord may have answered a repeated post with the earlier one, which is out of date.
        return AT_ONCE if job.attempts > 1 and shown.message_id != post.message_id and not drawn.final else None

    async def _show(self, post: Post, drawn: Drawn, kind: PostKind) -> Post:
        """Edit the post's message, or send a new one, and return where it now is."""
        channel = ByBotToken(self._client.get_partial_messageable(post.channel_id, guild_id=post.guild_id))
        if post.moving or not await _edited(channel, post.message_id, drawn.screen):
            pings, role_id = ((), None) if post.message_id else (drawn.pings, drawn.role_id)
            send = partial(channel.post, drawn.screen, pings, role_id=role_id)
            message_id = await with_nonce(f"{post.kind}:{post.subject}:{post.message_id}", send)
            self._watched.pop(post.message_id or 0, None)
            post = await self._store.update(
                post, message_id=message_id, moving=False, old_message_id=post.message_id or post.old_message_id
            )
        self._watched[post.message_id or 0] = post
        if post.old_message_id:
            await self._wait_for_turn(kind)
            with suppress(discord.NotFound, discord.Forbidden):
                await channel.delete(post.old_message_id)
            post = await self._store.update(post, old_message_id=None)
        return post

    async def _after_refusal(self, post: Post, kind: PostKind, error: discord.HTTPException) -> float | None:
        log.warning("The %s in channel %d was refused: %s", post.kind, post.channel_id, discord_errors.describe(error))
        wanted = await kind.refused(post, error) if kind.refused else True
        if wanted and not discord_errors.channel_is_gone(error):
            return self._now() + REFUSED_RETRY_SECONDS
        await self._forget(post)
        return None

    async def _wait_for_turn(self, kind: PostKind) -> None:
        await (asyncio.sleep(self._pacer.book(1)) if kind.urgent else self._pacer.book_when_idle())

    async def _forget(self, post: Post) -> None:
        self._watched.pop(post.message_id or 0, None)
        await self._store.remove(post)


async def _edited(channel: ByBotToken, message_id: int | None, screen: Screen) -> bool:
    """Try to edit a message. Return False if a new one is needed instead."""
    if message_id is None:
        return False
    try:
        await channel.edit(message_id, screen)
    except discord.HTTPException as error:
        if discord_errors.message_is_gone(error) or discord_errors.needs_a_new_message(error):
            return False
        raise
    return True
