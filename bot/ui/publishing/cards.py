"""Private messages that follow a table, such as a party guest's score. Each is edited rather than repeated."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import discord

from bot.runtime.background import Background
from bot.tables.table import Table
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.text import stacked
from bot.ui.publishing.messengers import TOKEN_SECONDS
from bot.ui.publishing.redraw import RedrawLoop
from bot.words import speaking

FOLLOW_SECONDS = 1  # so that a hundred edits hold up neither the scorepad nor the answers to clicks

Draw = Callable[[Table], str]


@dataclass(slots=True)
class _Game:
    table: Table  # the latest
    cards: dict[int, "_Card"] = field(default_factory=dict)  # by user


class _Card(RedrawLoop):
    """One person's private message about one game."""

    def __init__(
        self, background: Background, now: Callable[[], float], game: _Game, draw: Draw, language: str
    ) -> None:
        super().__init__(background)
        self.outdated = False
        self._now = now
        self._game = game
        self._draw = draw
        self._language = language
        self._message: discord.WebhookMessage | None = None
        self._text = ""
        self._scorepad_id: int | None = None  # which it was asked for under
        self._expires_at = 0.0

    def is_behind(self) -> bool:
        return self.outdated

    def delay(self) -> float:
        return FOLLOW_SECONDS

    async def draw(self) -> None:
        self.outdated = False
        with speaking(self._language):
            await self._edit(self._draw(self._game.table))

    async def failed(self, error: Exception) -> None:
        """Leave it until the next turn."""

    async def answer(self, reply: Reply, news: str, *, afresh: bool) -> None:
        async with self.lock:
            text = stacked(news, self._draw(self._game.table))
            # The old one may have been dismissed or left far behind, and Discord tells of neither.
            anew = afresh or self._scorepad_id != reply.clicked or (news and text != self._text)
            if anew or not await self._edit(text):
                await self._post(reply, text)

    async def _edit(self, text: str) -> bool:
        """Try to give the message this text, and return whether it has it."""
        if self._message is None or self._now() >= self._expires_at:
            return False
        if text != self._text:
            try:
                await self._message.edit(content=text)
            except discord_errors.FAILURES:
                return False
            self._text = text
        return True

    async def _post(self, reply: Reply, text: str) -> None:
        old = self._message if self._now() < self._expires_at else None
        self._message = await reply.interaction.followup.send(text, ephemeral=True, wait=True)
        self._text, self._scorepad_id, self._expires_at = text, reply.clicked, self._now() + TOKEN_SECONDS
        if old:
            with suppress(*discord_errors.FAILURES):
                await old.delete()


class Cards:
    """Holds each person's private message for each game. After a restart, the old ones stand still."""

    def __init__(self, background: Background, now: Callable[[], float]) -> None:
        self._background = background
        self._now = now
        self._games: dict[int, _Game] = {}

    def __len__(self) -> int:
        return len(self._games)

    def follow(self, table: Table) -> None:
        """Note a change of a table, and redraw its cards if a turn or the game has ended."""
        game = self._games.get(table.id)
        if game is None or table.length <= game.table.length:
            return
        before, game.table = game.table, table
        if table.turn != before.turn or not table.live:
            for card in game.cards.values():
                card.outdated = True
                card.refresh()

    def drop(self, game_id: int) -> None:
        self._games.pop(game_id, None)

    async def show(self, table: Table, reply: Reply, draw: Draw, *, news: str = "", afresh: bool = False) -> None:
        """Answer a click with the person's card. With `news` or `afresh`, a new message replaces the old."""
        game = self._games.setdefault(table.id, _Game(table)) if table.live else _Game(table)
        card = game.cards.setdefault(reply.user_id, _Card(self._background, self._now, game, draw, reply.language))
        await reply.defer()
        await card.answer(reply, news, afresh=afresh)
