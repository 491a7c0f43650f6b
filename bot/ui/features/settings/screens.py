"""A server's settings."""

import discord

from bot.tables.preferences import Preferences
from bot.ui.game_kind import GameKinds
from bot.ui.kit.screen import PINK, Screen
from bot.ui.kit.text import duration, side_by_side, stacked
from bot.ui.scorepad.options import house_rules, switch
from bot.words import Message, _, native_name

# Translators: a choice of language.
WHOEVER_ASKS = Message("That of whoever opens the table")


def settings(games: GameKinds, preferences: Preferences, *, changed: bool) -> Screen:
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
