"""What the bot can do, on one screen."""

import discord

from bot.ui.game_kind import GameKinds
from bot.ui.kit.screen import PINK, Screen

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


def help_screen(games: GameKinds) -> Screen:
    embed = discord.Embed(title="Trotter", description="Press your luck with friends or computers.", colour=PINK)
    for game in games.values():
        embed.add_field(name=game.heading, value=f"{game.presenter.pitch}\n`/{game.key} start`", inline=False)
    for name, text in _HELP.items():
        embed.add_field(name=name, value=text.format(game=next(iter(games))), inline=False)
    return Screen(embeds=[embed])
