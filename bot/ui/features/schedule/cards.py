"""Draws an event's card and the ping that calls people to its lobby, and handles the card's buttons."""

from collections.abc import Sequence
from enum import StrEnum

import discord

from bot.storage.posts import Post
from bot.storage.schedule import PINGS_PER_CALL
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.schedule import UNFINISHED, Occurrence, Stage
from bot.ui.features.schedule.kinds import EventKind, event_kinds
from bot.ui.handling.home import note_refusal, role_to_ping
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import GREY, Item, Screen, button, link_button, message_link
from bot.ui.kit.text import distinct_names, escape, fitted, small, stacked
from bot.ui.kit.times import clock_time, full_time
from bot.ui.publishing.posts import Drawn
from bot.ui.scorepad.scheduled_party import NOBODY, TOO_FEW
from bot.words import Message, _, speaking

NAMES_SHOWN = 6

_NEWS = {
    Stage.OPEN: Message("The lobby is open."),
    Stage.HELD: Message("This event has begun."),
    Stage.TOO_FEW: TOO_FEW,
    Stage.NOBODY: NOBODY,
    Stage.SKIPPED: Message("Sorry, I could not start this one in time."),
    Stage.NO_ROOM: Message("Sorry, this one could not open: another game or tournament was in the way."),
    Stage.CANCELLED: Message("This event was called off."),
}


class CardControl(StrEnum):
    IN = "event-in"  # occurrence
    OUT = "event-out"  # occurrence


def card(kind: EventKind, occurrence: Occurrence, target: int, coming: Sequence[Person]) -> Screen:
    """Draw what an event is, when it is, and who is coming."""
    stage = occurrence.stage
    opens = _("I ping those who are in at {time}, when the lobby opens.", time=clock_time(occurrence.opens_at))
    text = stacked(
        f"**{full_time(occurrence.starts_at)}**",
        _("First to {target}", target=target),
        _NEWS.get(stage) or small(opens),
    )
    colour = kind.game.presenter.colour if stage in UNFINISHED else GREY
    embed = discord.Embed(title=kind.heading, description=text, colour=colour)
    if stage is not Stage.ANNOUNCED:
        return Screen(embeds=[embed], controls=[_way_there(occurrence)] if stage in (Stage.OPEN, Stage.HELD) else [])
    names = [escape(name) for name in distinct_names(person.name for person in coming)]
    embed.add_field(
        name=_("Coming · {people}", people=len(names)),
        value=fitted(names[::-1], most=NAMES_SHOWN) or _("Be the first!"),  # the latest first, so each sees their own
    )
    controls = [
        button(_("I'm in"), CardControl.IN, occurrence.id, style=discord.ButtonStyle.primary),
        button(_("Can't come"), CardControl.OUT, occurrence.id),
    ]
    return Screen(embeds=[embed], controls=controls)


def call(
    kind: EventKind, occurrence: Occurrence, user_ids: Sequence[int], role_id: int | None, *, elsewhere: bool
) -> Screen:
    """Draw the message that pings people when the lobby opens, with a link to one that is `elsewhere`, in a thread."""
    text = _(
        "**{event}** starts at {time}. Press **Join** to play!",
        event=kind.heading,
        time=clock_time(occurrence.starts_at),
    )
    mentions = [*([f"<@&{role_id}>"] if role_id else []), *(f"<@{user_id}>" for user_id in user_ids)]
    return Screen(stacked(text, small(" ".join(mentions))), controls=[_way_there(occurrence)] if elsewhere else [])


async def draw_card(services: Services, post: Post) -> Drawn | None:
    """Draw an occurrence's card, unless it ended before it had one."""
    store = services.store
    if (occurrence := await store.schedule.occurrence(int(post.subject))) is None:
        return None
    if (ended := occurrence.stage not in UNFINISHED) and post.message_id is None:
        return None
    kind, preferences = event_kinds(services.games)[occurrence.kind], await store.servers.preferences(post.guild_id)
    coming = await store.schedule.coming(occurrence)
    with speaking(preferences.language or occurrence.language):
        return Drawn(card(kind, occurrence, kind.options(preferences, occurrence.target).target, coming), final=ended)


async def draw_call(services: Services, post: Post) -> Drawn | None:
    """Draw a ping for an open lobby. A crowd needs several, so the subject has the index of this one's first person."""
    store, (occurrence_id, first) = services.store, map(int, post.subject.split(":"))
    occurrence, home = await store.schedule.occurrence(occurrence_id), await store.homes.find(post.guild_id)
    if not (home and occurrence and occurrence.stage is Stage.OPEN and services.now() < occurrence.starts_at):
        return None
    user_ids = [person.user_id for person in await store.schedule.coming(occurrence)][first : first + PINGS_PER_CALL]
    role_id = None if first else role_to_ping(services.client, home)
    elsewhere = occurrence.channel_id != post.channel_id
    if not (user_ids or role_id) and (first or not elsewhere):
        return None  # the lobby speaks for itself
    with speaking((await store.servers.preferences(post.guild_id)).language or occurrence.language):
        screen = call(event_kinds(services.games)[occurrence.kind], occurrence, user_ids, role_id, elsewhere=elsewhere)
    return Drawn(screen, user_ids, role_id)


async def card_refused(services: Services, post: Post, error: discord.HTTPException) -> bool:
    """Note that Discord refused a card, and return whether it is still wanted."""
    await note_refusal(services, post, error)
    occurrence = await services.store.schedule.occurrence(int(post.subject))
    return occurrence is not None and occurrence.stage in UNFINISHED


async def sign_up(services: Services, reply: Reply, occurrence_id: int) -> None:
    occurrence = await _occurrence(services, reply, occurrence_id)
    if occurrence.stage is Stage.OPEN:
        await reply.tell(Screen(_("The lobby is open. Press **Join** there!"), controls=[_way_there(occurrence)]))
        return
    schedule, opens = services.store.schedule, clock_time(occurrence.opens_at)
    most = event_kinds(services.games)[occurrence.kind].most_people
    await schedule.sign_up(occurrence, reply.person, services.now(), most)
    if any(person.user_id == reply.user_id for person in await schedule.coming(occurrence)):
        await reply.tell(_("You're in! I'll ping you at {time}. Press **Join** then to take your seat.", time=opens))
    else:
        await reply.tell(_("I can't list or ping you here, but you can play: press **Join** from {time}.", time=opens))


async def withdraw(services: Services, reply: Reply, occurrence_id: int) -> None:
    occurrence = await _occurrence(services, reply, occurrence_id)
    await services.store.schedule.withdraw(reply.user_id, occurrence.id)
    await reply.tell(_("You're not on the list, so I won't ping you by name."))


async def _occurrence(services: Services, reply: Reply, occurrence_id: int) -> Occurrence:
    occurrence = await services.store.schedule.occurrence(occurrence_id)
    if not occurrence or occurrence.guild_id != reply.guild_id or occurrence.stage not in UNFINISHED:
        raise Refusal(_("That event has begun or is over. Look out for the next card!"))
    return occurrence


def _way_there(occurrence: Occurrence) -> Item:
    return link_button(_("Take me there"), message_link(occurrence.guild_id, occurrence.channel_id or 0))
