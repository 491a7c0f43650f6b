"""Draws `/schedule list`."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import discord

from bot.tables.schedule import MOST_MISSES, Event, Home, Occurrence
from bot.ui.features.schedule.kinds import EventKind
from bot.ui.handling.home import paused
from bot.ui.kit.screen import PINK, Item, Screen, select
from bot.ui.kit.text import side_by_side, stacked
from bot.ui.kit.times import full_time
from bot.words import Message, _

DAILY = "daily"
DAYS = {  # from Monday, as `Event.weekday` counts them
    "monday": Message("Monday"),
    "tuesday": Message("Tuesday"),
    "wednesday": Message("Wednesday"),
    "thursday": Message("Thursday"),
    "friday": Message("Friday"),
    "saturday": Message("Saturday"),
    "sunday": Message("Sunday"),
    DAILY: Message("Every day"),
}


class ListControl(StrEnum):
    REMOVE = "event-remove"  # selects an event
    CONFIRM_REMOVE = "event-confirm-remove"  # event
    RESUME = "event-resume"  # selects an event


def when(event: Event) -> str:
    """Say when an event is by the server's clock, such as "Friday · 20:00 · weekly"."""
    day = DAYS[DAILY] if event.weekday is None else list(DAYS.values())[event.weekday]
    if event.once:
        return side_by_side("" if event.weekday is None else day, f"{event.at:%H:%M}", _("once"))
    return side_by_side(day, f"{event.at:%H:%M}", "" if event.weekday is None else _("weekly"))


def schedule_screen(
    kinds: Mapping[str, EventKind],
    home: Home,
    events: Sequence[tuple[Event, Occurrence | None]],
    problems: Sequence[str],
    obstacles: Mapping[str, str],
) -> Screen:
    """List a server's events, with `problems` of its home and `obstacles` to each kind of event."""
    text = stacked(
        *problems,
        side_by_side(home.mention, f"`{home.zone.key}`"),
        "" if events else _("Nothing is planned. `/schedule add` plans a party or a tournament."),
    )
    embed = discord.Embed(title=_("What is coming"), description=text, colour=PINK)
    for event, occurrence in events:
        if occurrence is None:
            state = paused(_("Nobody came {times} times in a row.", times=MOST_MISSES))
        elif reason := obstacles[event.kind]:
            state = _("⏸️ Paused") if paused(reason) in problems else paused(reason)
        else:
            state = _("Next: {time}", time=full_time(occurrence.starts_at))
        terms = side_by_side(when(event), _("First to {target}", target=event.target) if event.target else "")
        embed.add_field(name=kinds[event.kind].heading, value=stacked(terms, state), inline=False)

    def menu(placeholder: str, control: str, offered: Sequence[Event], row: int) -> list[Item]:
        options = [
            discord.SelectOption(label=kinds[event.kind].heading, description=when(event), value=str(event.id))
            for event in offered
        ]
        return [select(placeholder, options, control, row=row)] if options else []

    every = [event for event, _occurrence in events]
    controls = menu(_("Remove an event…"), ListControl.REMOVE, every, row=0)
    controls += menu(_("Resume an event…"), ListControl.RESUME, [event for event in every if event.paused], row=1)
    return Screen(embeds=[embed], controls=controls)
