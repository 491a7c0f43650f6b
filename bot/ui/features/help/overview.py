"""What the bot can do, on one screen."""

import discord

from bot.ui.game_kind import GameKinds
from bot.ui.kit.screen import PINK, Screen
from bot.words import _, pgettext


def _topics(game: str) -> dict[str, str]:
    """`game` is the one that the examples use."""
    return {
        _("At the table"): _(
            "Put the game's name first, as in `/{game} status`.\n"
            "`rules` scores and odds\n"
            "`status` bring the scorepad down\n"
            "`leave` give up your seat\n"
            "`stop` end the game with no result",
            game=game,
        ),
        _("Get better"): _(
            "`/{game} start coach:True` adds a Hint button\n`/review` splits the last game into luck and decisions",
            game=game,
        ),
        _("Bragging rights"): _(
            "`/leaderboard` ratings and wins\n"
            "`/stats` one player's record\n"
            "`/history` recent games\n"
            "`/odds` this server's throws beside the odds"
        ),
        _("Fair dice"): _(
            "Every throw is fixed by a secret whose fingerprint you see before the game. "
            "The Record button gives you what you need to check it afterwards. Computers cannot see it."
        ),
        _("Housekeeping"): _(
            "`/settings` defaults, pings and threads (Manage Server)\n`/forget-me` erase your name and id"
        ),
    }


def help_screen(games: GameKinds) -> Screen:
    embed = discord.Embed(
        title=pgettext("the bot's name", "Trotter"),
        description=_("Press your luck with friends or computers."),
        colour=PINK,
    )
    for game in games.values():
        embed.add_field(name=game.heading, value=f"{game.presenter.pitch}\n`/{game.key} start`", inline=False)
    for name, text in _topics(next(iter(games))).items():
        embed.add_field(name=name, value=text, inline=False)
    return Screen(embeds=[embed])
