"""Private messages that follow a table, such as a party guest's score.

Each is a click's first answer, which no limit holds up. Editing and deleting them may count towards the channel's
limit on follow-ups, so that is done in the background, for small tables only, and within an allowance.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from bot.runtime.background import Background
from bot.tables.table import DOUBLE_TAP_SECONDS, Table
from bot.ui.kit import discord_errors
from bot.ui.kit.reply import Reply
from bot.ui.kit.text import stacked
from bot.ui.publishing.messengers import TOKEN_SECONDS
from bot.words import speaking

FOLLOW_SECONDS = 1  # so that the scorepad tells the news first
MOST_FOLLOWED = 8  # cards at a table; with more, the allowance would not go round
ALLOWANCE, ALLOWANCE_SECONDS = 20, 61  # requests in a channel, which leaves a third of its 30 a minute for follow-ups

Draw = Callable[[Table], str]


@dataclass(slots=True)
class _Card:
    """One person's latest private message about one game."""

    reply: Reply
    draw: Draw
    text: str
    sent_at: float


@dataclass(slots=True)
class _Game:
    table: Table  # the latest
    cards: dict[int, _Card] = field(default_factory=dict)  # by user
    piled_up: bool = False  # someone has several cards under the scorepad


class Cards:
    """Holds each person's private message for each game. After a restart, the old ones stand still."""

    def __init__(self, background: Background, monotonic: Callable[[], float]) -> None:
        self._background = background
        self._monotonic = monotonic
        self._games: dict[int, _Game] = {}
        self._requests: deque[tuple[float, int]] = deque()  # the time and channel of each recent edit or deletion

    def __len__(self) -> int:
        return len(self._games)

    def follow(self, table: Table) -> bool:
        """Note a change of a table, and redraw the cards that it outdates.

        Return whether a turn has ended with the scorepad buried under cards, so that it should move down.
        """
        game = self._games.get(table.id)
        if game is None or table.length <= game.table.length:
            return False
        before, game.table = game.table, table
        turn_ended = table.turn != before.turn or not table.live
        if turn_ended and len(game.cards) <= MOST_FOLLOWED:
            outdated = list(game.cards)
        else:
            leavers = {before.player_at(seat).user_id for seat in set(before.active_seats) - set(table.active_seats)}
            outdated = [user_id for user_id in game.cards if user_id in leavers]
        for user_id in outdated:
            self._background.schedule(("card", table.id, user_id), FOLLOW_SECONDS, partial(self._redraw, game, user_id))
        buried = turn_ended and game.piled_up
        game.piled_up &= not buried
        return buried

    def drop(self, game_id: int) -> None:
        self._games.pop(game_id, None)

    async def show(self, table: Table, reply: Reply, draw: Draw, *, news: str = "") -> None:
        """Answer a click with the person's card, in place of their last. A double tap brings only one."""
        game = self._games.setdefault(table.id, _Game(table)) if table.live else _Game(table)
        old, now = game.cards.get(reply.user_id), self._monotonic()
        card = _Card(reply, draw, stacked(news, draw(game.table)), now)
        if old and old.text == card.text and now - old.sent_at < DOUBLE_TAP_SECONDS and not reply.answered:
            return
        game.cards[reply.user_id] = card
        try:
            await reply.tell(card.text)
        except discord_errors.FAILURES:
            card.text = ""  # so that the next press is not taken for a double tap
            raise
        if old and len(game.cards) <= MOST_FOLLOWED and self._book_request(old, table):
            self._background.spawn("an old card", partial(_delete, old))
        elif old and old.reply.clicked == reply.clicked:
            game.piled_up = True

    async def _redraw(self, game: _Game, user_id: int) -> None:
        card = game.cards[user_id]
        with speaking(card.reply.language):
            text = card.draw(game.table)
        if text != card.text and self._book_request(card, game.table):
            card.text = text
            with suppress(*discord_errors.FAILURES):  # it may have been dismissed, and the next press brings another
                await card.reply.retell(text)

    def _book_request(self, card: _Card, table: Table) -> bool:
        """Count an edit or a deletion of a card. Return False if it is out of reach, or the allowance is spent."""
        now, channel_id = self._monotonic(), table.setup.channel_id
        while self._requests and now - self._requests[0][0] >= ALLOWANCE_SECONDS:
            self._requests.popleft()
        spent = sum(channel == channel_id for _time, channel in self._requests)
        if spent >= ALLOWANCE or not card.reply.told_first or now - card.sent_at >= TOKEN_SECONDS:
            return False
        self._requests.append((now, channel_id))
        return True


async def _delete(card: _Card) -> None:
    with suppress(*discord_errors.FAILURES):
        await card.reply.retract()
