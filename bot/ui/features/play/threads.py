"""Lets a moderator stop, from a channel, the tables that one person opened in its threads."""

from collections import Counter
from contextlib import suppress

import discord

from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.seating import Stop
from bot.ui.handling.services import Services
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation, select
from bot.ui.kit.text import NAME_WIDTH, distinct_names, escape, trim
from bot.words import _, ngettext

MENU_LINES = 25
READING_SECONDS = 1  # nobody has read a question sooner


async def offer_to_stop(services: Services, reply: Reply) -> bool:
    """Offer a moderator a menu of the people with tables in this channel's threads. Return False if there is none."""
    if not reply.may("manage_messages") or await services.store.directory.live_in_channel(reply.channel_id):
        return False
    openers = (await _openers(services, reply)).values()
    busiest = Counter(opener.user_id for opener in openers).most_common(MENU_LINES)
    name_of = dict(openers)
    names = distinct_names(tuple(name_of[user_id] for user_id, _tables in busiest))
    lines = [
        discord.SelectOption(
            label=trim(name, 2 * NAME_WIDTH),
            value=str(user_id),
            description=ngettext("{count} table", "{count} tables", tables),
        )
        for name, (user_id, tables) in zip(names, busiest, strict=True)
    ]
    if lines:
        menu = select(_("Whose tables?"), lines, Control.STOP_THREADS, row=0)
        await reply.tell(Screen(_("The games here are in threads. Stop all that one person opened:"), controls=[menu]))
    return bool(lines)


async def ask(services: Services, reply: Reply, opener_id: int) -> None:
    names = list((await _tables_of(services, reply, opener_id)).values())
    question = ngettext(
        "Stop the {count} table that **{name}** opened? Nobody gets a result.",
        "Stop the {count} tables that **{name}** opened? Nobody gets a result.",
        len(names),
        name=escape(names[0]),
    )
    await reply.edit(confirmation(question, Control.CONFIRM_STOP_THREADS, opener_id))


async def confirm(services: Services, reply: Reply, opener_id: int) -> None:
    asked_at = reply.interaction.message and reply.interaction.message.edited_at
    if asked_at and abs((reply.interaction.created_at - asked_at).total_seconds()) < READING_SECONDS:
        return  # the question has taken the menu's place, under the second tap of a double tap
    stopped = 0
    for game_id in await _tables_of(services, reply, opener_id):
        with suppress(Refusal):
            await services.sessions.submit(game_id, Stop(reply.user_id, True, True, reply.person.name))
            stopped += 1
    await reply.edit(Screen(ngettext("You stopped {count} table.", "You stopped {count} tables.", stopped)))


async def _tables_of(services: Services, reply: Reply, opener_id: int) -> dict[int, str]:
    """Return the live games that a person opened in these threads, each with their name. Raises Refusal if none."""
    if not reply.may("manage_messages"):
        raise Refusal(_("Only someone with Manage Messages can stop other people's tables."))
    live = await _openers(services, reply)
    if tables := {game_id: opener.name for game_id, opener in live.items() if opener.user_id == opener_id}:
        return tables
    raise Refusal(_("Those tables have already ended."))


async def _openers(services: Services, reply: Reply) -> dict[int, Person]:
    threads = getattr(reply.interaction.channel, "threads", ())
    return await services.store.directory.live_in_threads_of(reply.channel_id, [thread.id for thread in threads])
