"""Reads times and time zones as people type them, and finds when a local time comes round."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo, available_timezones

from bot.tables.refusals import Refusal
from bot.words import Message

_TIME = re.compile(
    r"(?P<hour>[0-9]{1,2}) ?(?:[:.h]? ?(?P<minute>[0-5][0-9]))? ?(?:(?P<half>[ap])\.?(?: ?m\.?)?|(?P<unit>h|uhr|ч))?"
)
_WINTER_ONLY = ("est", "mst", "gmt")  # IANA names, but whoever types one mostly means a zone whose clocks change
_OTHER_CITIES = {  # big ones that no zone is named after
    **dict.fromkeys(("delhi", "new delhi", "mumbai", "bangalore"), "Asia/Kolkata"),
    **dict.fromkeys(("san francisco", "seattle"), "America/Los_Angeles"),
    **dict.fromkeys(("boston", "miami", "atlanta"), "America/New_York"),
    **dict.fromkeys(("dallas", "houston"), "America/Chicago"),
    "beijing": "Asia/Shanghai",
    "rio de janeiro": "America/Sao_Paulo",
}
_NOT_ZONES = {"Factory", "localtime"}  # files that some systems keep among the zones
_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_EXAMPLES = ("Europe/London", "Europe/Berlin", "Europe/Moscow", "America/New_York", "America/Sao_Paulo", "UTC")


def parse_time(typed: str) -> time:
    """Parse a time of day such as 20:00, 20.00, 20h, 8pm or 8:30 PM. Raises Refusal."""
    unreadable = Refusal(Message("I can't read that time. Write it like 20:00 or 8:30pm."))
    if not (found := _TIME.fullmatch(" ".join(typed.casefold().split()))):
        raise unreadable
    hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found["half"]
    if hour > 23 or (half == "a" and hour > 12) or (half == "p" and hour == 0):
        raise unreadable
    if half:
        return time(hour % 12 + (12 if half == "p" else 0), minute)
    if 1 <= hour <= 12 and not (found["minute"] or found["unit"]):
        early, late = f"{hour % 12:02}:00", f"{hour % 12 + 12}:00"
        raise Refusal(Message("Is that {early} or {late}? Write one of those.", early=early, late=late))
    return time(hour, minute)


def moment_of(day: date, at: time, zone: ZoneInfo) -> float:
    """Return the timestamp of a local time.

    When the clocks skip it, that is as far after the change: 02:30 becomes 03:30. When they repeat it, it is the first.
    """
    return datetime.combine(day, at, zone).timestamp()


def local_date(moment: float, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(moment, zone).date()


def next_time(after: float, at: time, zone: ZoneInfo, weekday: int | None = None) -> float:
    """Return the first moment after `after` that is `at` o'clock, on any day or on a weekday (Monday is 0)."""
    days = (day for day in _days(after, zone, step=1) if weekday in (None, day.weekday()))
    return next(moment for day in days if (moment := moment_of(day, at, zone)) > after)


def latest_day(until: float, at: time, zone: ZoneInfo) -> date:
    """Return the latest day on which it has been `at` o'clock by the moment `until`."""
    return next(day for day in _days(until, zone, step=-1) if moment_of(day, at, zone) <= until)


def _days(moment: float, zone: ZoneInfo, step: int) -> Iterator[date]:
    """Count days up or down from just short of a moment's, since a change of the clocks can span midnight."""
    today = local_date(moment, zone)
    return (today + timedelta(days) for days in count(-step, step))


def parse_zone(typed: str) -> ZoneInfo:
    """Return the zone with this IANA name, or of this city, in any letter case. Raises Refusal."""
    key, zones = _search_key(typed), _zones()
    if key in _WINTER_ONLY:
        doubt = Message("{zone} has no summer time. Type a big city near you instead, or UTC.", zone=key.upper())
        raise Refusal(doubt)
    cities = [name for known, name in zones.items() if known.endswith(f"/{key}") and name.startswith(_REGIONS)]
    # A city that is listed twice, such as Istanbul, has the same zone under both names.
    if name := zones.get(key) or next(iter(cities), None):
        return ZoneInfo(name)
    raise Refusal(Message("I don't know that time zone. Type a big city near you, such as Berlin, and pick it."))


def suggest_zones(typed: str) -> dict[str, str]:
    """Return labels, by IANA name, for the zones that match what is typed. Cities that begin so come first."""
    key, zones = _search_key(typed), _zones()
    found = [known for known, name in zones.items() if key in known and name.startswith((*_REGIONS, "UTC"))]
    found.sort(key=lambda known: not known.rpartition("/")[2].startswith(key))
    return {name: name.replace("_", " ") for name in ([zones[known] for known in found] if key else _EXAMPLES)}


@cache
def _zones() -> dict[str, str]:
    return {_search_key(name): name for name in sorted(available_timezones() - _NOT_ZONES)} | _OTHER_CITIES


def _search_key(text: str) -> str:
    """Return text without capitals, accents or underscores, so that "São Paulo" finds Sao_Paulo."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("_", " "))
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
