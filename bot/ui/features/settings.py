"""Handles `/settings`, which shows and changes a server's defaults."""

from collections.abc import Iterator, Mapping

import discord

from bot.tables.preferences import LANGUAGE, PINGS, THREADS, Preferences, setting_name
from bot.tables.refusals import Refusal
from bot.ui.handling.feature import Command, Feature, Group, Option, for_game
from bot.ui.handling.game_options import checked_options, command_options
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import PINK, Screen
from bot.ui.kit.text import duration, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.ui.scorepad.options import house_rules, switch
from bot.words import Message, _, languages, native_name

# Translators: a choice of language.
WHOEVER_ASKS = Message("That of whoever opens the table")


async def settings(services: Services, reply: Reply, **values: int | str) -> None:
    """Store any settings that were given, then show them all."""
    if not reply.may("manage_guild"):
        raise Refusal(_("Settings are for people with Manage Server."))
    if values:
        await services.store.servers.set_preferences(reply.guild_id, values)
    preferences = await services.store.servers.preferences(reply.guild_id)
    await reply.tell(settings_screen(services.games, preferences, changed=bool(values)))


async def game_settings(services: Services, reply: Reply, game: GameKind, chosen: Mapping[str, int]) -> None:
    """Store one game's default options, then show all the settings."""
    checked_options(Preferences({}), game, chosen)  # refuses a value that the game does not allow
    await settings(services, reply, **{setting_name(game.rules, option): value for option, value in chosen.items()})


def settings_screen(games: GameKinds, preferences: Preferences, *, changed: bool) -> Screen:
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
    return Screen(_("Saved. Games that are already open keep their options.") if changed else "", [embed])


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
    yield Command("show", Message("Show this server's settings"), settings, group=group)
    yield Command("server", Message("Set turn pings, threads and the language"), settings, server_options, group)
    for game in games.values():
        handler = for_game(game, game_settings, takes_options=True)
        description = Message("Set the defaults for {game}", game=game.presenter.title)
        yield Command(game.key, description, handler, command_options(game), group)


FEATURE = Feature(commands)
