"""Private messages that follow a table. A person has one for each game, and it is edited rather than repeated."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.runtime.background import Background
from bot.tables.table import Table
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.text import stacked
from bot.ui.publishing.messengers import TOKEN_SECONDS
from bot.words import speaking

FOLLOW_SECONDS = 1  # so that a hundred edits hold up neither the scorepad nor the answers to clicks

Draw = Callable[[Table], str]


@dataclass(slots=True)
class _Card:
    draw: Draw
    language: str
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    message: discord.WebhookMessage | None = None
    text: str = ""
    under: int | None = None  # the scorepad
    expires_at: float = 0


@dataclass(slots=True)
class _Deck:
    table: Table  # the latest
    cards: dict[int, _Card] = field(default_factory=dict)  # by user


class Cards:
    """Each goes through its own interaction, and so shares no rate limit. After a restart, the old ones stand still."""

    def __init__(self, background: Background, now: Callable[[], float]) -> None:
        self._background = background
        self._now = now
        self._decks: dict[int, _Deck] = {}  # by game

    def __len__(self) -> int:
        return len(self._decks)

    def follow(self, table: Table) -> None:
        """Every card is redrawn at the end of each turn and of the game."""
        deck = self._decks.get(table.id)
        if deck is None or table.length <= deck.table.length:
            return
        before, deck.table = deck.table, table
        if table.turn != before.turn or not table.live:
            self._background.schedule(("cards", table.id), FOLLOW_SECONDS, partial(self._redraw_all, deck))

    def drop(self, game_id: int) -> None:
        self._decks.pop(game_id, None)

    async def show(self, table: Table, reply: Reply, draw: Draw, *, news: str = "", afresh: bool = False) -> None:
        """Answers a click, from the table as it is now. With `news` or `afresh`, a new card replaces the old."""
        deck = self._decks.setdefault(table.id, _Deck(table)) if table.live else _Deck(table)
        card = deck.cards.setdefault(reply.user_id, _Card(draw, reply.language))
        await reply.defer()
        async with card.lock:
            text = stacked(news, card.draw(deck.table))
            # The old one may have been dismissed or left far behind, and Discord tells of neither.
            anew = afresh or card.under != reply.clicked or (news and text != card.text)
            if anew or not await self._edit(card, text):
                await self._post(card, reply, text)

    async def _redraw_all(self, deck: _Deck) -> None:
        await asyncio.gather(*(self._redraw(deck, card) for card in deck.cards.values()))

    async def _redraw(self, deck: _Deck, card: _Card) -> None:
        async with card.lock:
            with speaking(card.language):
                await self._edit(card, card.draw(deck.table))

    async def _edit(self, card: _Card, text: str) -> bool:
        """Whether the card now has this text."""
        if card.message is None or self._now() >= card.expires_at:
            return False
        if text != card.text:
            try:
                await card.message.edit(content=text)
            except discord_errors.FAILURES:
                return False
            card.text = text
        return True

    async def _post(self, card: _Card, reply: Reply, text: str) -> None:
        old = card.message if self._now() < card.expires_at else None
        card.message = await reply.interaction.followup.send(text, ephemeral=True, wait=True)
        card.text, card.under, card.expires_at = text, reply.clicked, self._now() + TOKEN_SECONDS
        if old:
            with suppress(*discord_errors.FAILURES):
                await old.delete()
