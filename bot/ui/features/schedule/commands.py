"""Handles `/schedule`, and declares the jobs and posts of a server's home channel."""

from collections.abc import Iterator
from functools import partial

import discord

from bot.services.jobs import JobKind
from bot.services.retention import Cleanup
from bot.storage.homes import MORNING_JOB, MORNING_POST
from bot.storage.schedule import CALL_POST, CARD_POST, EVENT_JOB, NO_HOME
from bot.tables.local_time import parse_time
from bot.tables.refusals import Refusal
from bot.tables.schedule import Event, Home
from bot.ui.features.schedule import cards, events, morning
from bot.ui.features.schedule.cards import CardControl
from bot.ui.features.schedule.kinds import event_kinds
from bot.ui.features.schedule.listing import DAILY, DAYS, ListControl, schedule_screen, when
from bot.ui.handling.feature import Command, Feature, Group, Option, Route
from bot.ui.handling.home import note_refusal, obstacle, warnings
from bot.ui.handling.opening import new_game_id
from bot.ui.handling.services import Services
from bot.ui.kit.ids import number
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation
from bot.ui.kit.text import small, stacked
from bot.ui.kit.times import full_time
from bot.ui.presenters.game_kind import GameKinds
from bot.ui.publishing.posts import PostKind
from bot.words import Message, _


async def add(
    services: Services, reply: Reply, *, event: str, day: str, time: str, once: bool = False, target: int | None = None
) -> None:
    home, kind = await _organisers_home(services, reply), event_kinds(services.games)[event]
    weekday = None if day == DAILY else list(DAYS).index(day)
    new = Event(reply.interaction.id, reply.guild_id, event, weekday, parse_time(time), once, target)
    kind.options(await services.store.servers.preferences(reply.guild_id), target)  # refuses a target not on offer
    if reason := obstacle(services.client, home, threads=kind.needs_threads):
        raise Refusal(reason)
    first = await services.store.schedule.add(new, services.now(), new_game_id)
    text = stacked(
        f"**{kind.heading}**",
        _("Planned for {time} in {channel}.", time=full_time(first.starts_at), channel=home.mention),
        small(f"{when(new)} · `{home.zone.key}`"),
        *warnings(services.client, home),
    )
    await reply.tell(text)


async def show(services: Services, reply: Reply) -> None:
    await reply.tell(await _schedule(services, await _organisers_home(services, reply)))


async def remove(services: Services, reply: Reply, event_id: int) -> None:
    """Ask whether to remove the event that was chosen from the menu."""
    await _organisers_home(services, reply)
    stored = {event.id: event for event, _next in await services.store.schedule.events(reply.guild_id)}
    if (event := stored.get(event_id)) is None:
        raise Refusal(_("That event is no longer on the schedule."))
    heading = event_kinds(services.games)[event.kind].heading
    question = stacked(_("Remove **{event}** from the schedule?", event=heading), when(event))
    await reply.edit(confirmation(question, ListControl.CONFIRM_REMOVE, event_id))


async def confirm_remove(services: Services, reply: Reply, event_id: int) -> None:
    home = await _organisers_home(services, reply)
    await services.store.schedule.remove(reply.guild_id, event_id)
    await reply.edit((await _schedule(services, home))._replace(content=_("Removed.")))


async def resume(services: Services, reply: Reply, event_id: int) -> None:
    home = await _organisers_home(services, reply)
    await services.store.schedule.resume(reply.guild_id, event_id, services.now(), new_game_id)
    await reply.edit(await _schedule(services, home))


async def _organisers_home(services: Services, reply: Reply) -> Home:
    """Return the server's home. Raises Refusal if it has none, or if the person may not change its schedule."""
    if not reply.may("manage_events"):
        raise Refusal(_("The schedule is for people with Manage Events."))
    if (home := await services.store.homes.find(reply.guild_id)) is None:
        raise Refusal(NO_HOME)
    return home


async def _schedule(services: Services, home: Home) -> Screen:
    kinds, client = event_kinds(services.games), services.client
    obstacles = {key: obstacle(client, home, threads=kind.needs_threads) for key, kind in kinds.items()}
    planned = await services.store.schedule.events(home.guild_id)
    return schedule_screen(kinds, home, planned, warnings(client, home), obstacles)


def commands(games: GameKinds) -> Iterator[Command]:
    group = Group("schedule", Message("Events that start by themselves"), discord.Permissions(manage_events=True))
    names = {key: kind.name for key, kind in event_kinds(games).items()}
    options = {
        "event": Option(str, Message("What to play"), names, required=True),
        "day": Option(str, Message("On which day"), DAYS, required=True),
        "time": Option(str, Message("At what time in the server's zone, such as 20:00 or 8pm"), required=True),
        "once": Option(bool, Message("Hold it only once (usually it repeats)")),
        "target": Option(int, Message("Points to win")),
    }
    yield Command("add", Message("Plan a party or a tournament"), add, options, group)
    yield Command("list", Message("See what is coming, or remove an event"), show, group=group)


def jobs(services: Services) -> dict[str, JobKind]:
    return {
        EVENT_JOB: JobKind(partial(events.advance, services)),
        MORNING_JOB: JobKind(partial(morning.pass_morning, services), at_once=1),
    }


def posts(services: Services) -> dict[str, PostKind]:
    refused = partial(note_refusal, services)
    return {
        CARD_POST: PostKind(partial(cards.draw_card, services), partial(cards.card_refused, services), urgent=False),
        CALL_POST: PostKind(partial(cards.draw_call, services), refused),
        MORNING_POST: PostKind(partial(morning.draw_morning, services), refused, urgent=False),
    }


ROUTES: dict[str, Route] = {
    CardControl.IN: Route(cards.sign_up, (number,)),
    CardControl.OUT: Route(cards.withdraw, (number,)),
    ListControl.REMOVE: Route(remove, (number,)),
    ListControl.CONFIRM_REMOVE: Route(confirm_remove, (number,)),
    ListControl.RESUME: Route(resume, (number,)),
}
FEATURE = Feature(
    commands,
    ROUTES,
    jobs=jobs,
    posts=posts,
    cleanup=lambda services: Cleanup(person_forgotten=services.store.schedule.withdraw),
)
