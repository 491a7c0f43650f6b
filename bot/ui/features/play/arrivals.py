"""Tells those who have been waiting that the last invited person has come, and their game has begun."""

from contextlib import suppress

from bot.storage.engines.database import StorageError
from bot.tables.table import Phase, Table
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.ui.kit.mentions import post_mentions
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.scorepad.story import who_at
from bot.words import _, listed, speaking

LONG_WAIT = 60  # seconds, after which someone has probably looked away


async def ping_those_waiting(services: Services, reply: Reply, table: Table) -> None:
    """Ping the others at a table that the presser's joining has just begun, if its lobby had stood still for long."""
    seat = table.seat_of(reply.user_id)
    if not table.invitation or table.phase is not Phase.PLAYING or seat is None:
        return
    *earlier, arrival = table.taps
    waiting = [person.user_id for person in table.people if person.user_id and person.user_id != reply.user_id]
    if arrival.at - earlier[-1].at <= LONG_WAIT:
        return
    with suppress(StorageError, *discord_errors.FAILURES):  # the game is on all the same
        if not (await services.store.servers.preferences(reply.guild_id)).pings:
            return
        with speaking(table.setup.language):
            who = listed(f"<@{user_id}>" for user_id in waiting)
            # Translators: {who} is one person or several.
            screen = Screen(_("{who}, {name} is here: the game has begun!", who=who, name=who_at(table, seat)))
        # Not `reply.post`, after which this click's token would draw the scorepad over the ping.
        await reply.defer()
        await reply.interaction.followup.send(**screen.as_message(), **post_mentions(screen, waiting))
