"""What the solver tells a player during a game."""

from collections.abc import Mapping

import discord

from bot.games.rules import Action
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen


def hint(table: Table, game: GameKind, values: Mapping[Action, float], *, exact: bool) -> Screen:
    ranked = sorted(values, key=values.__getitem__, reverse=True)
    lines = [
        f"`{values[action]:>6.1%}` {game.presenter.instead(table.state, action).capitalize()}" for action in ranked
    ]
    lines[0] += " ⭐"
    embed = discord.Embed(title="Your chance to win", description="\n".join(lines), colour=game.presenter.colour)
    embed.set_footer(text=f"{'Exact' if exact else 'An estimate'}, if everyone plays their best from here.")
    return Screen(embeds=[embed])
