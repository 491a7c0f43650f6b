"""Handles `/settings`, which shows and changes a server's defaults and its home channel."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import discord

from bot.tables.local_time import latest_day, parse_zone, suggest_zones
from bot.tables.preferences import LANGUAGE, PINGS, THREADS, Preferences, setting_name
from bot.tables.refusals import Refusal
from bot.tables.schedule import MORNING, Home
from bot.ui.handling.feature import Command, Feature, Group, Option, Route, for_game
from bot.ui.handling.game_options import checked_options, command_options
from bot.ui.handling.home import obstacle, warnings
from bot.ui.handling.services import Services
from bot.ui.kit.ids import number
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import PINK, Screen, button, confirmation
from bot.ui.kit.text import duration, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.ui.scorepad.options import house_rules, switch
from bot.words import Message, _, languages, native_name, ngettext

# Translators: a choice of language.
WHOEVER_ASKS = Message("That of whoever opens the table")
NO_ROLE = "home-no-role"  # a button
CONFIRM_HOME_OFF = "home-confirm-off"  # a button; the number of events that may go
MONTHLY, MANUAL = "monthly", "manual"


async def settings(services: Services, reply: Reply, **values: int | str) -> None:
    """Store any settings that were given, then show them all."""
    _require_manager(reply)
    if values:
        await services.store.servers.set_preferences(reply.guild_id, values)
    await reply.tell(await _current_settings(services, reply, changed=bool(values)))


async def game_settings(services: Services, reply: Reply, game: GameKind, chosen: Mapping[str, int]) -> None:
    """Store one game's default options, then show all the settings."""
    checked_options(Preferences({}), game, chosen)  # refuses a value that the game does not allow
    await settings(services, reply, **{setting_name(game.rules, option): value for option, value in chosen.items()})


async def set_home(
    services: Services,
    reply: Reply,
    *,
    channel: discord.TextChannel,
    timezone: str,
    role: discord.Role | None = None,
    morning: bool | None = None,
    seasons: str | None = None,
) -> None:
    """Set the home channel. An option that is left out stays as it was."""
    _require_manager(reply)
    zone, now = parse_zone(timezone), services.now()
    if role and role.is_default():
        raise Refusal(_("I never ping everyone. Choose a role that people can opt into, or leave `role` out."))
    new = Home(reply.guild_id, channel.id, zone, reply.language, latest_day(now, MORNING, zone))
    old = await services.store.homes.find(reply.guild_id) or new
    home = new._replace(
        role_id=role.id if role else old.role_id,
        morning=old.morning if morning is None else morning,
        monthly_seasons=seasons == MONTHLY if seasons else old.monthly_seasons,
    )
    if reason := obstacle(services.client, home):
        raise Refusal(reason)
    left_behind = await services.store.homes.save(home, now)
    news = _("Saved. `/schedule add` plans a party or a tournament there.")
    await reply.tell((await _current_settings(services, reply))._replace(content=news))
    old_channel = services.client.get_partial_messageable(old.channel_id, guild_id=old.guild_id)
    with suppress(discord.HTTPException):  # the channel may be gone, or closed to the bot
        for message_id in left_behind:
            await old_channel.get_partial_message(message_id).delete()


async def remove_role(services: Services, reply: Reply) -> None:
    _require_manager(reply)
    await services.store.homes.update(reply.guild_id, role_id=None)
    await reply.edit(await _current_settings(services, reply))


async def remove_home(services: Services, reply: Reply) -> None:
    await reply.tell(await _remove_home_or_ask(services, reply, agreed=0))


async def confirm_remove_home(services: Services, reply: Reply, agreed: int) -> None:
    await reply.edit(await _remove_home_or_ask(services, reply, agreed))


async def _remove_home_or_ask(services: Services, reply: Reply, agreed: int) -> Screen:
    """Remove the home, or ask first if more events would go with it than the person has `agreed` to lose."""
    _require_manager(reply)
    if (events := len(await services.store.schedule.events(reply.guild_id))) > agreed:
        question = ngettext(
            "Turn off the home channel, and remove {count} scheduled event for good?",
            "Turn off the home channel, and remove {count} scheduled events for good?",
            events,
        )
        return confirmation(question, CONFIRM_HOME_OFF, events)
    events = await services.store.homes.remove(reply.guild_id)
    removed = ngettext("I removed {count} scheduled event.", "I removed {count} scheduled events.", events)
    return Screen(
        stacked(_("This server has no home channel now, so I post nothing unasked."), removed if events else "")
    )


def _require_manager(reply: Reply) -> None:
    if not reply.may("manage_guild"):
        raise Refusal(_("Settings are for people with Manage Server."))


async def _current_settings(services: Services, reply: Reply, *, changed: bool = False) -> Screen:
    preferences = await services.store.servers.preferences(reply.guild_id)
    home = await services.store.homes.find(reply.guild_id)
    problems = warnings(services.client, home) if home else ()
    return settings_screen(services.games, preferences, home, problems, changed=changed)


def settings_screen(
    games: GameKinds, preferences: Preferences, home: Home | None = None, problems: Sequence[str] = (), *, changed: bool
) -> Screen:
    embed = discord.Embed(title=_("This server's settings"), colour=PINK)
    for game in games.values():
        options = preferences.options(game.rules)
        text = stacked(
            _("Target {target} · timer {time}", target=options.target, time=duration(options.timer)),
            side_by_side(*house_rules(game.rules, options)),
            _("Change with `/settings {subject}`", subject=game.key),
        )
        embed.add_field(name=game.heading, value=text, inline=False)
    text = stacked(
        switch(_("Turn pings"), on=preferences.pings),
        switch(_("A thread for each game"), on=preferences.threads),
        _("Language: {language}", language=native_name(preferences.language) if preferences.language else WHOEVER_ASKS),
        _("Change with `/settings {subject}`", subject="server"),
    )
    embed.add_field(name=_("Every game"), value=text, inline=False)
    text = stacked(*problems, _home_text(home), _("Change with `/settings {subject}`", subject="home"))
    embed.add_field(name=_("Home channel"), value=text, inline=False)
    news = _("Saved. Games that are already open keep their options.") if changed else ""
    return Screen(news, [embed], [button(_("Ping no role"), NO_ROLE)] if home and home.role_id else [])


def _home_text(home: Home | None) -> str:
    if home is None:
        return _("Not set, so I post nothing unasked")
    role = f"<@&{home.role_id}>"
    return stacked(
        side_by_side(home.mention, f"`{home.zone.key}`"),
        _("Morning post at 09:00") if home.morning else _("No morning post"),
        _("A new season each month") if home.monthly_seasons else "",
        _("Events ping {role}", role=role) if home.role_id else "",
    )


def commands(games: GameKinds) -> Iterator[Command]:
    group = Group("settings", Message("How this server plays"), discord.Permissions(manage_guild=True))
    server_options = {
        PINGS: Option(bool, Message("Ping a player who is slow to take their turn")),
        THREADS: Option(bool, Message("Open a thread for each game, so that one channel can have several")),
        LANGUAGE: Option(
            str,
            Message("The language of messages that everyone sees"),
            {"auto": WHOEVER_ASKS} | {language: native_name(language) for language in languages()},
        ),
    }
    home_options = {
        "channel": Option(discord.TextChannel, Message("Where I post by myself"), required=True),
        "timezone": Option(str, Message("Your time zone: type a city"), required=True, suggest=suggest_zones),
        "role": Option(discord.Role, Message("A role to ping when an event opens")),
        "morning": Option(bool, Message("Post yesterday's news at 09:00 (usually on)")),
        "seasons": Option(
            str,
            Message("When a season ends"),
            {MONTHLY: Message("On the first of each month"), MANUAL: Message("When an organiser ends it")},
        ),
    }
    yield Command("show", Message("Show this server's settings"), settings, group=group)
    yield Command("server", Message("Set turn pings, threads and the language"), settings, server_options, group)
    yield Command("home", Message("Choose a channel for events and the morning post"), set_home, home_options, group)
    yield Command(
        "home-off", Message("Stop posting unasked, and remove all scheduled events"), remove_home, group=group
    )
    for game in games.values():
        handler = for_game(game, game_settings, takes_options=True)
        description = Message("Set the defaults for {game}", game=game.presenter.title)
        yield Command(game.key, description, handler, command_options(game), group)


FEATURE = Feature(commands, {NO_ROLE: Route(remove_role, ()), CONFIRM_HOME_OFF: Route(confirm_remove_home, (number,))})
