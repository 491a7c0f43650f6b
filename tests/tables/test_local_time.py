"""Times and zones as people type them, and when a local time comes round."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise, product
from zoneinfo import ZoneInfo, available_timezones

import pytest

from bot.tables.local_time import latest_day, local_date, next_time, parse_time, parse_zone, suggest_zones
from bot.tables.refusals import Refusal
from bot.tables.schedule import Event

BERLIN = ZoneInfo("Europe/Berlin")
# Their clocks change at 02:00, at midnight, by half an hour, by two hours, at 23:00, or never.
ZONES = ["Europe/Berlin", "America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe"]
ZONES += ["Antarctica/Troll", "America/Nuuk", "Asia/Kathmandu", "Pacific/Kiritimati"]


def utc(*fields):
    return datetime(*fields, tzinfo=UTC).timestamp()


def test_every_minute_of_the_day_is_read_in_every_way_of_writing_it():
    for hour, minute in product(range(24), range(60)):
        twelve, half = hour % 12 or 12, "ap"[hour // 12]
        forms = [f"{hour}{mark}{minute:02}" for mark in (":", ".", "h", " h ", "")]
        forms += [f"{hour:02}:{minute:02}{unit}" for unit in ("", "h", " Uhr")]
        forms += [f"{twelve}:{minute:02} {half.upper()}M", f" {twelve}.{minute:02}{half}.m. "]
        if not minute:
            forms += [f"{hour}h", f"{hour} Uhr", f"{hour} ч", f"{twelve}{half}m", f"{twelve}\u202f{half.upper()}M"]
        assert {parse_time(form) for form in forms} == {time(hour, minute)}


@pytest.mark.parametrize("hour", range(1, 13))
def test_a_bare_hour_that_could_be_two_names_both(hour):
    with pytest.raises(Refusal, match=f"{hour % 12:02}:00 or {hour % 12 + 12}:00"):
        parse_time(str(hour))


def test_a_bare_hour_that_can_be_only_one_is_taken():
    assert [parse_time(str(hour)).hour for hour in (0, *range(13, 24))] == [0, *range(13, 24)]


@pytest.mark.parametrize(
    "typed",
    ["", "soon", "24:00", "25", "20:60", "20:5", "20:", "13am", "0pm", "-8pm", "8pm EST", "20:00:00", "٨", "8" * 6000],
)
def test_what_is_no_time_is_refused_with_an_example(typed):
    with pytest.raises(Refusal, match="like 20:00"):
        parse_time(typed)


@pytest.mark.parametrize("zone", [ZoneInfo(name) for name in ZONES], ids=ZONES)
def test_each_half_hour_comes_once_a_day_all_year_at_its_local_time(zone):
    for at in (time(hour, minute) for hour in (0, 1, 2, 3, 9, 22, 23) for minute in (0, 30)):
        moments = [next_time(utc(2026, 1, 1), at, zone)]
        for _ in range(365):
            moments.append(next_time(moments[-1], at, zone))
        assert {round((later - earlier) / 86_400) for earlier, later in pairwise(moments)} == {1}
        assert sum(datetime.fromtimestamp(moment, zone).time() != at for moment in moments) <= 1  # the skipped one
        days = [latest_day(moment, at, zone) for moment in moments]
        assert days == [days[0] + timedelta(n) for n in range(366)]
        assert [latest_day(moment - 1, at, zone) for moment in moments[1:]] == days[:-1]
        assert [next_time(moment - 1, at, zone) for moment in moments] == moments


def test_a_skipped_time_comes_as_far_after_the_change_and_a_repeated_one_the_first_time():
    assert next_time(utc(2026, 3, 28, 12), time(2, 30), BERLIN) == utc(2026, 3, 29, 1, 30)  # 03:30 summer time
    first = next_time(utc(2026, 10, 24, 12), time(2, 30), BERLIN)
    assert first == utc(2026, 10, 25, 0, 30)
    for later in range(0, 7200, 600):
        assert next_time(first + later, time(2, 30), BERLIN) == utc(2026, 10, 26, 1, 30)


@pytest.mark.parametrize("weekday", range(7))
def test_a_weekday_is_the_local_one(weekday):
    for zone, hours in product(map(ZoneInfo, ZONES), range(0, 7 * 24, 5)):
        after = utc(2026, 6, 1) + hours * 3600
        moment = next_time(after, time(0, 15), zone, weekday)
        assert local_date(moment, zone).weekday() == weekday
        assert 0 < moment - after <= 7 * 86_400


@pytest.mark.parametrize(
    ("weekday", "at", "card"),
    [(4, time(20), (8, 20)), (None, time(20), (9, 9)), (None, time(9, 6), (9, 9)), (None, time(9, 5), (8, 9))],
)
def test_a_card_comes_a_day_ahead_or_on_the_last_morning_before_a_daily_lobby(weekday, at, card):
    card_at, starts_at = Event(1, 1, "party", weekday, at).next_times(utc(2026, 1, 9), BERLIN)
    assert datetime.fromtimestamp(starts_at, BERLIN) == datetime.combine(date(2026, 1, 9), at, BERLIN)
    assert datetime.fromtimestamp(card_at, BERLIN) == datetime(2026, 1, *card, tzinfo=BERLIN)


@pytest.mark.parametrize("typed", ["EST", "mst", "Gmt"])
def test_a_zone_that_would_be_an_hour_off_in_summer_is_refused(typed):
    with pytest.raises(Refusal, match=f"{typed.upper()} has no summer time"):
        parse_zone(typed)


def test_a_big_city_without_a_zone_of_its_own_is_found():
    assert (parse_zone("Mumbai").key, list(suggest_zones("beij"))) == ("Asia/Kolkata", ["Asia/Shanghai"])


def test_every_zone_is_found_in_any_letter_case():
    for name in available_timezones() - {"Factory", "localtime", "EST", "MST", "GMT"}:
        assert parse_zone(name.lower()).key == parse_zone(f" {name.upper()} ").key == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [("berlin", "Europe/Berlin"), ("NEW YORK", "America/New_York"), ("São Paulo", "America/Sao_Paulo")],
)
def test_a_city_names_its_zone_and_is_suggested_first(typed, name):
    assert parse_zone(typed).key == next(iter(suggest_zones(typed[:-1]))) == name


@pytest.mark.parametrize("typed", ["", "Mars/Olympus", "Europe", "../zone.tab", "localtime", "UTC+2", "\0", "x" * 6000])
def test_what_is_no_zone_is_refused(typed):
    with pytest.raises(Refusal, match="time zone"):
        parse_zone(typed)


def test_something_is_suggested_before_anything_is_typed():
    assert [parse_zone(name).key for name in suggest_zones("")] == list(suggest_zones("")) != []
