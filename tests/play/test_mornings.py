"""The morning post, monthly seasons, and a month of a server's life, through the real bot."""

from collections import Counter
from datetime import date, datetime, timedelta

import discord
import pytest

from bot.ui.features.schedule.cards import CardControl
from bot.ui.features.schedule.morning import TODAYS_PUZZLES
from bot.ui.kit.ids import Control
from tests.support.calendar import ZONE, Calendar


@pytest.fixture
async def days(night):
    days = Calendar(night)
    await days.go(1, "12:00")
    await days.set_home()
    return days


def posted_at(seen):
    return discord.utils.snowflake_time(seen.id).astimezone(ZONE)


async def test_the_morning_post_tells_the_best_three_the_streak_and_what_is_on(night, days):
    people = [*night.people, night.member("Dev"), night.member("Eve")]
    await days.solve(night.ann, "Ann")
    await days.add(day="saturday")
    await days.go(2, "12:00")
    for right, (person, name) in enumerate(zip(people, night.names, strict=True), 1):
        await days.solve(person, name, right)
    await night.confirm(night.ann, await night.command(night.ann, "standings remove", player=people[-1]))
    await days.go(3, "08:59")
    before = len(days.mornings())
    await days.go(3, "09:00")
    [post] = days.mornings()[before:]
    assert post.text.names(night.names) == ["Dev", "Cleo", "Bob"]
    assert post.text.about("streak").shows(2)
    assert f"<t:{days.moment(3, '20:00'):.0f}:t>" in post.text
    assert discord.MessageFlags._from_value(days.sent()[-1]["flags"]).suppress_notifications
    assert (await night.press(night.bob, TODAYS_PUZZLES, post)).private


async def test_monday_adds_the_last_week(night, days):
    await days.go(4, "23:00")
    await night.quick_win(night.bob, night.cleo)
    await days.go(5, "00:30")
    for _ in range(2):
        await night.quick_win(night.cleo, night.ann)
    await days.go(5, "09:00")
    [post] = days.mornings()
    assert post.text.names(night.names) == ["Bob"]
    assert post.text.about("Most wins").shows(1)
    assert post.text.about("Best turn").shows(60)


async def test_it_rests_after_three_days_without_play_and_wakes_with_a_game(night, days):
    await days.add(day="daily", time="09:30")
    await night.quick_win(night.ann, night.bob)
    for day in range(2, 9):
        await days.go(day, "09:00")
        if day == 7:
            await night.quick_win(night.ann, night.bob)
    assert [posted_at(post).day for post in days.mornings()] == [2, 3, 4, 8]


async def test_it_is_silent_with_nothing_to_say_or_when_turned_off(night, days):
    await night.quick_win(night.ann, night.bob)
    for day in (2, 3):
        await days.go(day, "09:00")
    await days.set_home(morning=False)
    await night.quick_win(night.ann, night.bob)
    await days.go(4, "09:00")
    await days.set_home(morning=True)
    await night.wait(10)
    assert [posted_at(post).day for post in days.mornings()] == [2]


@pytest.mark.parametrize(("back", "posts"), [("11:59", 1), ("12:01", 0)])
async def test_a_morning_that_the_bot_slept_through_is_posted_only_within_three_hours(night, days, back, posts):
    await days.solve(night.ann, "Ann")
    await days.down_until(2, back)
    assert len(days.mornings()) == posts


async def test_a_new_zone_repeats_no_morning(night, days):
    await days.solve(night.ann, "Ann")
    await days.go(2, "09:00")
    await days.set_home(timezone="Europe/London")
    await days.go(2, "10:00")
    assert len(days.mornings()) == 1


async def test_one_servers_failure_delays_no_other(night, days):
    other = night.env.create_guild()
    channel, admin = other.create_text_channel("home"), night.member("Zed", other, administrator=True)
    await night.env.settle()
    await admin.slash(channel, "settings home", channel=channel, timezone=ZONE.key)
    for guild_admin, where in ((night.ann, night.channel), (admin, channel)):
        await guild_admin.slash(where, "schedule add", event="party", day="daily", time="10h")
    await night.wait(5)
    night.env.inject_error("POST", f"/channels/{night.channel.id}/messages", status=500, times=1000)
    await days.go(2, "09:55")
    assert night.scorepad(channel).live


async def test_a_season_ends_late_rather_than_never_and_only_if_it_had_games(night, days):
    await days.set_home(seasons="monthly", morning=False)
    await night.quick_win(night.bob, night.cleo)
    await days.down_until(3, "15:00", month=2)
    assert days.pings() == [([night.bob.id], [])]
    await days.go(1, "09:00", month=3)
    assert len(await night.services.store.standings.seasons(night.guild.id)) == 2


async def test_a_month_with_a_change_of_the_clocks_restarts_and_a_day_off(night):
    """From 9 March to 8 April. The clocks go forward on the 29th, and the bot is off over Friday the 20th."""
    days, first, off = Calendar(night), date(2026, 3, 9), date(2026, 3, 20)
    role = night.guild.create_role("Players", mentionable=True)
    await days.down_until(8, "12:00", month=3)
    await days.set_home(role=role, seasons="monthly")
    await days.add()
    await days.add("pigs", "sunday", "02:30")  # the clocks skip it once, and nobody ever comes
    await days.solve(night.ann, "Ann")
    await night.quick_win(night.bob, night.cleo)
    month = [first + timedelta(n) for n in range(31)]
    for day in month:

        async def go(at, day=day):
            await days.go(day.day, at, day.month)

        if day == off:
            await days.down_until(21, "00:30", month=3)
            continue
        if day.weekday() == 6:
            hour = "03" if day.day == 29 else "02"
            await go("01:59" if day.day == 29 else "02:00")
            await go(f"{hour}:25")
            await go(f"{hour}:30")
        await go("09:00")
        if day.day % 9 == 0:
            await night.restart()
        await days.solve(night.ann, "Ann")
        if day.weekday() == 3:
            await go("20:00")
            await night.press(night.bob, CardControl.IN, days.cards()[-1])
        if day.weekday() == 4:
            await go("19:55")
            for person in (night.bob, night.cleo):
                await night.press(person, Control.JOIN)
            await night.restart()
            night.throws("jowler+jowler", "jowler+jowler", "trotter+trotter", "dot+dot")
            await go("20:00")
            await night.wait(40)
            assert not night.live_scorepads()

    mornings = [posted_at(post) for post in days.mornings()]
    quiet = (off, off + timedelta(1))  # nobody could play on the day off
    assert [(at.date(), f"{at:%H:%M}") for at in mornings] == [(day, "09:00") for day in month if day not in quiet]
    calls = [f"{posted_at(seen):%d %H:%M}" for seen in night.messages() if role.mention in seen.content]
    assert calls == ["13 19:55", "15 02:25", "22 02:25", "27 19:55", "29 03:25", "03 19:55"]
    assert Counter(tuple(people) for people, roles in days.pings() if roles) == {(night.bob.id,): 3, (): 3}
    cards = [seen for seen in night.messages() if seen.embeds and ":F>" in (seen.embeds[0].description or "")]
    assert [posted_at(card).day for card in cards] == [12, 14, 19, 21, 26, 28, 2]
    assert sum(bool(seen.each(Control.REMATCH)) for seen in night.messages()) == 1 + 3
    [season] = [seen for seen in night.messages() if "Season 2" in seen.content]
    assert posted_at(season).replace(second=0, microsecond=0) == datetime(2026, 4, 1, 9, tzinfo=ZONE)
    assert "Nobody came 3 times" in (await days.listing()).text
