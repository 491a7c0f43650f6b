"""One scorepad on Discord: where it is, what it should show, and the requests that close the gap."""

import asyncio
import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.storage.placements import Placements
from bot.tables.table import Phase
from bot.tables.update import Update
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.publishing.stall import Stall

BURIED = 5  # messages under a scorepad
COMEBACKS = 2  # for one decision, so as not to fight a moderator or a cleaning bot
TOKEN_SECONDS = 14 * 60  # an interaction's token lasts 15 minutes


class Studio(NamedTuple):
    """What all pads share."""

    client: discord.Client
    directory: Placements
    render: Callable[[Update], Screen]
    now: Callable[[], float]


class Pad:
    """Hold `writer` around every coroutine. Each draws the latest update, so no frame comes out of order."""

    __slots__ = (
        "_comebacks", "_cut_short", "_located", "_ping", "_saved", "_shown", "_studio", "_token", "_token_ends",
        "behind", "chatter", "drawn_at", "failures", "litter", "message_id", "moving", "stall", "update", "writer",
    )  # fmt: skip

    def __init__(self, studio: Studio, update: Update) -> None:
        self._studio = studio
        self.writer = asyncio.Lock()
        self.update = update
        self.message_id: int | None = None
        self.behind = True  # Discord does not show `update`
        self.moving = False  # to the bottom of the channel
        self.chatter = 0  # messages since it was posted
        self.failures = 0
        self.drawn_at = 0.0
        self.stall = Stall(studio.now)
        self.litter: tuple[int, ...] = ()  # earlier messages, to be deleted
        self._shown = -1  # the length of the log that Discord shows
        self._cut_short = False  # the last process died while moving it
        self._located = False  # the stored message id has been read
        self._saved: tuple[int | None, bool] = (None, False)  # the stored message id, and whether it is final
        self._ping: int | None = None
        self._comebacks = 0
        self._token: Reply | None = None  # an interaction through which the message can be edited
        self._token_ends = 0.0

    def __repr__(self) -> str:
        return f"the scorepad of game {self.update.table.id}"

    def note(self, update: Update) -> None:
        old, new = self.update.table, update.table
        if new.length < old.length:
            return
        if new.version != old.version:
            self._comebacks, self._ping = 0, None
        if self.chatter >= BURIED and (old.phase is not new.phase or old.turn != new.turn):
            self.moving = new.phase is not Phase.CLOSED
        self.update, self.behind = update, True

    def move_down(self, ping: int | None) -> None:
        self.moving, self._ping = True, ping

    def was_deleted(self) -> None:
        self.message_id, self._token, self.behind = None, None, True
        self._comebacks += 1

    @property
    def settled(self) -> bool:
        return not (self.behind or self.moving or self.unsaved)

    @property
    def playable(self) -> bool:
        """Whether Discord shows the decision at hand, even if with an old deadline."""
        return self.message_id is not None and not self.moving and self._shown == self.update.table.length

    @property
    def unsaved(self) -> bool:
        return self._saved != self._to_save

    @property
    def requests_due(self) -> int:
        """How many requests `catch_up` will make with the bot token."""
        edits = int(not self._has_token())
        return edits + 1 if self.moving else edits if self.behind else 0

    async def answer_click(self, reply: Reply) -> None:
        """Draw in answer to a click, which costs the one request that the click needs anyway."""
        await self._locate()
        clicked = reply.clicked
        assert clicked
        if self.message_id and clicked < self.message_id:
            self._discard(clicked)
            return
        self._settle_at(clicked)  # if that is news, it was posted by another process or just before a crash
        if self.behind:
            self._use_token(reply)  # only now: a token edits whatever its interaction was first answered with
            await self._edit(clicked)

    async def answer_command(self, reply: Reply, *, new: bool) -> None:
        """Post the scorepad in answer to a command, in place of any earlier one."""
        self._located |= new
        await self._locate()
        with suppress(*discord_errors.FAILURES):
            await self._retire()
        self.moving = True  # what is left to do if the answer fails
        update = self.update
        self._posted(await reply.post(self._studio.render(update)), update)
        if reply.interaction.response.type is discord.InteractionResponseType.channel_message:
            self._use_token(reply)
        await self._save()

    async def catch_up(self) -> None:
        """Each step can be repeated after a failure."""
        await self._locate()
        if self.message_id is None:
            if self._comebacks <= COMEBACKS or self._ping:
                await self._post()
            else:
                self.behind = self.moving = False
        elif self.moving:
            await self._move()
        elif self.behind:
            await self._edit(self.message_id)
        await self._save()

    async def give_up(self) -> None:
        """Discord refuses. The next change or click tries again, but a restart need not."""
        self.moving = False
        await self._save(final=not self.update.table.live)

    @property
    def _to_save(self) -> tuple[int | None, bool]:
        return self.message_id, not (self.update.table.live or self.behind)

    async def _locate(self) -> None:
        if not self._located:
            self.message_id, self._cut_short = await self._studio.directory.locate_pad(self.update.table.id)
            self.moving |= self._cut_short
            self._located, self._saved = True, (self.message_id, False)

    async def _save(self, *, final: bool = False) -> None:
        message_id, drawn_final = state = self._to_save
        if self._located and (final or state != self._saved):
            await self._studio.directory.save_pad(self.update.table.id, message_id, final=final or drawn_final)
            self._saved = state

    async def _edit(self, message_id: int) -> None:
        update = self.update
        try:
            await self._send_edit(message_id, self._studio.render(update))
        except discord.HTTPException as error:
            if discord_errors.message_is_gone(error):
                self.was_deleted()
            elif discord_errors.needs_a_new_message(error):
                self.moving = True
            else:
                raise
        else:
            self._drawn(update)

    async def _send_edit(self, message_id: int, screen: Screen) -> None:
        if self._token and self._has_token():
            try:
                await self._token.edit(screen)
            except discord_errors.FAILURES as error:
                self._token = None
                if discord_errors.will_pass(error) or discord_errors.message_is_gone(error):
                    raise
            else:
                return
        await self.channel.get_partial_message(message_id).edit(**screen.as_edit())

    async def _move(self) -> None:
        await self._studio.directory.mark_pad_moving(self.update.table.id)
        with suppress(discord.NotFound, discord.Forbidden):
            await self._retire()
        try:
            await self._post()
        except discord.HTTPException as error:
            if discord_errors.will_pass(error) or discord_errors.channel_is_gone(error):
                raise
            self.moving, self.chatter = False, 0  # it may not post, so the old message is brought back to life
            if self.message_id:
                await self._studio.directory.save_pad(self.update.table.id, self.message_id, final=False)
                await self._edit(self.message_id)
            if self.moving:  # nor may it edit
                raise

    async def _retire(self) -> None:
        """Take the buttons off first, so that two scorepads are never live at once."""
        if self.message_id:
            self.behind = True
            notice = f"The scorepad has moved down. If you can't see it, use `/{self.update.table.rules.key} status`."
            try:
                await self._send_edit(self.message_id, Screen(notice))
            except discord.HTTPException as error:
                if not discord_errors.needs_a_new_message(error):
                    raise

    async def _post(self) -> None:
        stored = await self._studio.directory.pad_of(self.update.table.id)
        if stored and stored != self._saved[0]:  # another process has moved it
            self._settle_at(stored)
            self._saved, self.moving, self.behind = (stored, False), False, True
            return
        update, ping = self.update, self._ping
        # With the same nonce, Discord answers a repeated post with the first one's message.
        nonce = hashlib.sha256(f"{update.table.id}:{stored}:{update.table.length}".encode()).hexdigest()[:24]
        message = await self.channel.send(
            **self._studio.render(update).as_message(),
            nonce=nonce,
            silent=ping is None,
            allowed_mentions=discord.AllowedMentions(users=[discord.Object(ping)] if ping else False),
        )
        self._posted(message.id, update)
        if self._cut_short:  # this may be the message that the last process posted, with its deadline
            self._cut_short, self.behind = False, True

    def _posted(self, message_id: int, update: Update) -> None:
        self._settle_at(message_id)
        self.moving, self._ping = False, None
        self._drawn(update)

    def _settle_at(self, message_id: int) -> None:
        if message_id != self.message_id:
            if self.message_id:
                self._discard(self.message_id)
            self.message_id, self._token, self.chatter, self.behind = message_id, None, 0, True

    def _drawn(self, update: Update) -> None:
        self.behind, self.drawn_at = self.update is not update, self._studio.now()
        self._shown = update.table.length

    def _discard(self, message_id: int) -> None:
        self.litter += (message_id,)

    def _use_token(self, reply: Reply) -> None:
        self._token, self._token_ends = reply, self._studio.now() + TOKEN_SECONDS

    def _has_token(self) -> bool:
        return self._token is not None and self._studio.now() < self._token_ends

    @property
    def channel(self) -> discord.PartialMessageable:
        setup = self.update.table.setup
        return self._studio.client.get_partial_messageable(setup.channel_id, guild_id=setup.guild_id)
