"""A server's settings."""

import discord

from bot.tables.preferences import Preferences
from bot.ui.game_kind import GameKinds
from bot.ui.kit.screen import PINK, Screen
from bot.ui.kit.text import duration
from bot.ui.scorepad.options import house_rules


def settings(games: GameKinds, preferences: Preferences, *, changed: bool) -> Screen:
    embed = discord.Embed(title="This server's settings", colour=PINK)
    for game in games.values():
        options = preferences.options(game.rules)
        lines = [f"Target {options.target:,} · timer {duration(options.timer)}"]
        lines += [" · ".join(house_rules(game.rules, options)), f"Change with `/settings {game.key}`"]
        embed.add_field(name=game.heading, value="\n".join(lines), inline=False)
    switches = {"Turn pings": preferences.pings, "A thread for each game": preferences.threads}
    lines = [f"{name} {'on' if on else 'off'}" for name, on in switches.items()]
    embed.add_field(name="Every game", value="\n".join([*lines, "Change with `/settings server`"]), inline=False)
    return Screen("Saved. Games that are already open keep their options." if changed else "", [embed])
