"""A server's home channel, its scheduled events, and the times at which things happen there."""

from datetime import date, time, timedelta
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.tables.local_time import latest_day, moment_of, next_time

MORNING = time(9)
MOST_EVENTS = 10  # in a server
MOST_MISSES = 3  # an event pauses when nobody has come so many times in a row
LEAD_SECONDS = 300  # a lobby opens so long before the start
SHORTEST_LEAD_SECONDS = 60  # with less left, the start is put off
LATEST_START_SECONDS = 600  # any later, and an event is skipped
LATEST_MORNING_SECONDS = 3 * 3600
DAY_SECONDS = 86_400


class Home(NamedTuple):
    """The channel in which the bot posts unasked, and what it posts there."""

    guild_id: int
    channel_id: int
    zone: ZoneInfo
    language: str  # of whoever set it, for a server that has chosen none
    last_morning: date  # the latest that has been dealt with
    role_id: int | None = None
    morning: bool = True
    monthly_seasons: bool = False
    refused: bool = False  # Discord has refused a post since the last morning

    @property
    def mention(self) -> str:
        """The text that Discord shows as a link to the channel."""
        return f"<#{self.channel_id}>"

    def latest_morning(self, now: float) -> date:
        return latest_day(now, MORNING, self.zone)

    def morning_of(self, day: date) -> float:
        return moment_of(day, MORNING, self.zone)

    def next_morning(self, now: float) -> float:
        return next_time(now, MORNING, self.zone)

    def week_before(self, day: date) -> tuple[float, float]:
        """Return when the seven days before this one began and ended."""
        return moment_of(day - timedelta(7), time(0), self.zone), moment_of(day, time(0), self.zone)


class Event(NamedTuple):
    """A party or a tournament on a server's schedule."""

    id: int
    guild_id: int
    kind: str  # the key of its game
    weekday: int | None  # Monday is 0, and None is every day
    at: time
    once: bool = False
    target: int | None = None  # None for the server's default
    misses: int = 0  # how many times in a row nobody came

    @property
    def paused(self) -> bool:
        return self.misses >= MOST_MISSES

    def next_times(self, after: float, zone: ZoneInfo) -> tuple[float, float]:
        """Return when its next card appears, and when that occurrence starts."""
        starts_at = next_time(after, self.at, zone, self.weekday)
        if self.weekday is not None:
            return starts_at - DAY_SECONDS, starts_at
        return moment_of(latest_day(starts_at - LEAD_SECONDS - 1, MORNING, zone), MORNING, zone), starts_at


class Stage(StrEnum):
    """How far an occurrence has come. It goes through the first three in order, and ends in one of the rest."""

    PLANNED = "planned"
    ANNOUNCED = "announced"  # it has a card
    OPEN = "open"  # it has a lobby
    HELD = "held"
    TOO_FEW = "too few"
    NOBODY = "nobody"
    SKIPPED = "skipped"  # the bot was off, or could not post
    NO_ROOM = "no room"  # something else had the channel throughout
    CANCELLED = "cancelled"


BEFORE_THE_LOBBY = (Stage.PLANNED, Stage.ANNOUNCED)
UNFINISHED = (*BEFORE_THE_LOBBY, Stage.OPEN)


class Occurrence(NamedTuple):
    """One date of an event. It outlasts the event by a little, so that its card can say how it ended."""

    id: int  # also that of its game or tournament
    guild_id: int
    event_id: int
    kind: str
    target: int | None
    language: str  # the home's, which may be gone by the time that its card is last drawn
    card_at: float
    starts_at: float
    stage: Stage = Stage.PLANNED
    channel_id: int | None = None  # of its lobby

    @property
    def opens_at(self) -> float:
        return self.starts_at - LEAD_SECONDS

    def is_too_late(self, now: float) -> bool:
        return now > self.starts_at + LATEST_START_SECONDS

    def start_if_opened(self, now: float) -> float:
        """Return when it starts if its lobby opens now: on time, unless that leaves people no time to join."""
        return self.starts_at if self.starts_at - now >= SHORTEST_LEAD_SECONDS else now + LEAD_SECONDS
