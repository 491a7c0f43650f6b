"""What the solver tells a player during a game."""

from collections.abc import Mapping

import discord

from bot.games.rules import Action
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen
from bot.words import _, percentage


def hint(table: Table, game: GameKind, values: Mapping[Action, float], *, exact: bool) -> Screen:
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    lines = [f"`{percentage(values[action], 1):>6}` {game.presenter.choice(table.state, action)}" for action in ranked]
    lines[0] += " ⭐"
    embed = discord.Embed(title=_("Your chance to win"), description="\n".join(lines), colour=game.presenter.colour)
    if exact:
        embed.set_footer(text=_("Exact, if everyone plays their best from here."))
    else:
        embed.set_footer(text=_("An estimate, if everyone plays their best from here."))
    return Screen(embeds=[embed])
