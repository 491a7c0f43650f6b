"""Does what is due in a home at 09:00: the morning post, and on the first of a month the end of a season."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

import discord

from bot.storage.daily import Entrant, day_of
from bot.storage.jobs import Job
from bot.storage.posts import Post
from bot.storage.standings.highlights import Highlights, Leaders
from bot.tables.local_time import local_date
from bot.tables.schedule import DAY_SECONDS, LATEST_MORNING_SECONDS, Home, Occurrence
from bot.ui.features.schedule.kinds import event_kinds
from bot.ui.handling.home import is_unavailable, obstacle
from bot.ui.handling.services import Services
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import distinct_names, escape, fitted, medal, percent, side_by_side, signed, stacked
from bot.ui.kit.times import clock_time
from bot.ui.presenters.game_kind import GameKinds
from bot.ui.publishing.posts import Drawn
from bot.words import _, ngettext, speaking

RESTS_AFTER_DAYS = 3  # without play
OUTAGE_RETRY_SECONDS = 60
SPACING_SECONDS = 0.05  # between servers: a whole time zone falls due at once, and moves need the database too
BEST_SHOWN, EVENTS_SHOWN = 3, 3
MONDAY = 0
TODAYS_PUZZLES = "daily"  # the daily's button


class News(NamedTuple):
    """What a morning post tells."""

    best: Sequence[Entrant] = ()  # at yesterday's daily
    streak: int = 0
    games: int = 0  # finished since yesterday morning
    today: Sequence[Occurrence] = ()
    week: Highlights | None = None


async def pass_morning(services: Services, job: Job) -> float | None:
    """Deal with a home's latest morning, unless that is done, and return when the next is."""
    homes, now = services.store.homes, services.now()
    if (home := await homes.find(job.guild_id)) is None:
        return None
    if is_unavailable(services.client, home.guild_id):
        return now + OUTAGE_RETRY_SECONDS
    if (day := home.latest_morning(now)) > home.last_morning:
        can_post, new_month = not obstacle(services.client, home), home.last_morning < day.replace(day=1)
        ends_season = can_post and new_month and home.monthly_seasons
        await homes.pass_morning(home, day, now, post=can_post and home.morning, end_season=ends_season)
        await asyncio.sleep(SPACING_SECONDS)
    return home.next_morning(now)


async def draw_morning(services: Services, post: Post) -> Drawn | None:
    home, day = await services.store.homes.find(post.guild_id), date.fromisoformat(post.subject.partition(":")[2])
    if not (home and home.morning) or services.now() > home.morning_of(day) + LATEST_MORNING_SECONDS:
        return None
    if not any(news := await _gather(services, home, day)):
        return None
    with speaking((await services.store.servers.preferences(home.guild_id)).language or home.language):
        return Drawn(morning_post(services.games, news))


def morning_post(games: GameKinds, news: News) -> Screen:
    embed = discord.Embed(title=_("☀️ Good morning!"), colour=PINK)
    if news.best:
        embed.add_field(name=_("Yesterday's daily"), value=stacked(*_daily_lines(news)), inline=False)
    elif news.games:
        embed.description = ngettext(
            "{count} game since yesterday morning", "{count} games since yesterday morning", news.games
        )
    if news.week:
        embed.add_field(name=_("Last week"), value=stacked(*_week_lines(games, news.week)), inline=False)
    if news.today:
        kinds = event_kinds(games)
        lines = [side_by_side(clock_time(each.starts_at), kinds[each.kind].name) for each in news.today]
        embed.add_field(name=_("On today"), value=fitted(lines, most=EVENTS_SHOWN, join="\n".join), inline=False)
    play = button(_("Today's puzzles"), TODAYS_PUZZLES, style=discord.ButtonStyle.primary)
    return Screen(embeds=[embed], controls=[play])


async def _gather(services: Services, home: Home, day: date) -> News:
    """Read a morning's news. There is none while the server rests."""
    store, guild_id, morning = services.store, home.guild_id, home.morning_of(day)
    yesterday = day_of(morning) - 1  # the daily's days are UTC's, and this is the last that is complete
    best = (await store.daily.board(guild_id, yesterday)).entrants[:BEST_SHOWN]
    games = await store.homes.games_finished(guild_id, home.morning_of(day - timedelta(1)))
    if not (best or games or await store.homes.has_played(guild_id, morning - RESTS_AFTER_DAYS * DAY_SECONDS)):
        return News()
    streak = await store.daily.server_streak(guild_id, yesterday) if best else 0
    coming = [occurrence for _event, occurrence in await store.schedule.events(guild_id) if occurrence]
    today = [
        each for each in coming if local_date(each.starts_at, home.zone) == day and each.starts_at > services.now()
    ]
    week = None
    if day.weekday() == MONDAY:
        week = await store.standings.highlights(guild_id, *home.week_before(day))
    return News(best, streak, games, today, week if week and any(week) else None)


def _daily_lines(news: News) -> Iterator[str]:
    for entrant, name in zip(news.best, distinct_names(each.person.name for each in news.best), strict=True):
        marks = entrant.result.marks
        yield side_by_side(f"{medal(entrant.place)} **{escape(name)}**", f"{sum(marks)}/{len(marks)}")
    if news.streak > 1:
        yield ngettext("🔥 Server streak: {count} day", "🔥 Server streak: {count} days", news.streak)


def _week_lines(games: GameKinds, week: Highlights) -> Iterator[str]:
    """Tell each figure on a line. Turns of different games do not compare, so each game has its best."""
    people = list({person.user_id: person for figure in week for each in figure for person in each.people}.values())
    names = dict(zip((person.user_id for person in people), distinct_names(p.name for p in people), strict=True))

    def who(leaders: Leaders) -> str:
        return fitted([f"**{escape(names[person.user_id])}**" for person in leaders.people], most=1)

    def icon(leaders: Leaders) -> str:
        return games[leaders.kind].presenter.icon

    for best in week.most_wins:
        yield _("🏆 Most wins: {who}, {wins}", who=who(best), wins=round(best.value))
    for best in sorted(week.biggest_climb, key=lambda leaders: leaders.value)[-1:]:
        yield _("{icon} Biggest climb: {who}, {rating}", icon=icon(best), who=who(best), rating=signed(best.value))
    for best in week.best_turn:
        yield _("{icon} Best turn: {who}, {points}", icon=icon(best), who=who(best), points=round(best.value))
    for best in week.comeback:
        yield _("🎢 Comeback: {who} won from {chance}", who=who(best), chance=percent(best.value))
