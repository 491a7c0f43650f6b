"""Welcomes someone who joins a party that has begun."""

from functools import partial

from bot.tables.table import Phase, Table
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.scorepad.party.own_score import own_score


async def welcome(services: Services, reply: Reply, table: Table) -> None:
    """Show a latecomer their own score, since the scorepad names only the leaders."""
    if table.format.admits_latecomers and table.phase is Phase.PLAYING:
        await services.publisher.cards.show(table, reply, partial(own_score, reply.user_id))
