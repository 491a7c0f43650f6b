"""Help, a game's rules card, and a server's settings."""

import discord

from bot.tables.preferences import Preferences
from bot.tables.table import Options
from bot.ui.emojis import Gallery
from bot.ui.game import Game, Games
from bot.ui.screens.options import house_rules
from bot.ui.screens.screen import PINK, Screen
from bot.ui.text import duration

_HELP = {
    "At the table": (
        "Put the game's name first, as in `/{game} status`.\n"
        "`rules` scores and odds\n"
        "`status` bring the scorepad down\n"
        "`leave` give up your seat\n"
        "`stop` end the game with no result"
    ),
    "Get better": (
        "`/{game} start coach:True` adds a Hint button\n"
        "`/review` splits the last game into luck and decisions"
    ),
    "Bragging rights": (
        "`/leaderboard` ratings and wins\n"
        "`/stats` one player's record\n"
        "`/history` recent games\n"
        "`/odds` this server's throws beside the odds"
    ),
    "Fair dice": (
        "Every throw is fixed by a secret whose fingerprint you see before the game. "
        "The Record button gives you what you need to check it afterwards. Computers cannot see it."
    ),
    "Housekeeping": "`/settings` defaults, pings and threads (Manage Server)\n`/forget-me` erase your name and id",
}  # fmt: skip


def help_screen(games: Games) -> Screen:
    embed = discord.Embed(title="Trotter", description="Press your luck with friends or computers.", colour=PINK)
    for game in games.values():
        embed.add_field(name=game.heading, value=f"{game.presenter.pitch}\n`/{game.key} start`", inline=False)
    for name, text in _HELP.items():
        embed.add_field(name=name, value=text.format(game=next(iter(games))), inline=False)
    return Screen(embeds=[embed])


def rules_card(game: Game, options: Options, gallery: Gallery) -> Screen:
    goal = f"{game.presenter.pitch}\nPlay to **{options.target:,}**, with 2 to 8 players."
    embed = discord.Embed(title=game.heading, description=goal, colour=game.presenter.colour)
    embed.set_thumbnail(url=gallery.urls.get(game.presenter.mascot))
    for section in game.presenter.card(options.house, gallery.emojis):
        embed.add_field(name=section.title, value=section.text, inline=False)
    in_force = zip(house_rules(game.rules, options), game.rules.house_rules, strict=True)
    house = "\n".join(
        f"**{status}.** {rule.description if rule.key in options.house else rule.otherwise}."
        for status, rule in in_force
    )
    embed.add_field(name="House rules here", value=house, inline=False)
    timer = f"{duration(options.timer)} for each decision. A timeout banks what you hold; two in a row put you out."
    embed.add_field(name="Timer", value=timer, inline=False)
    return Screen(embeds=[embed.set_footer(text=game.presenter.odds_note)])


def settings(games: Games, preferences: Preferences, *, changed: bool) -> Screen:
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
