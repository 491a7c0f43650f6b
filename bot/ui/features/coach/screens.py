"""What the solver tells a player during a game."""

from collections.abc import Mapping

import discord

from bot.games.rules import Action, Happened
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import side_by_side
from bot.words import _, percentage

OPTIONS_SHOWN = 3


def hint(table: Table, game: GameKind, values: Mapping[Action, float], *, exact: bool) -> Screen:
    best = sorted(values, key=values.__getitem__, reverse=True)[:OPTIONS_SHOWN]
    lines = [f"`{percentage(values[action], 1):>6}` {game.presenter.choice(table.state, action)}" for action in best]
    lines[0] = f"{lines[0]} ⭐"
    embed = discord.Embed(title=_occasion(table, game), description="\n".join(lines), colour=game.presenter.colour)
    if exact:
        embed.set_footer(text=_("Your exact chance to win, if everyone plays their best from here."))
    else:
        embed.set_footer(text=_("Your estimated chance to win, if everyone plays their best from here."))
    return Screen(embeds=[embed])


def _occasion(table: Table, game: GameKind) -> str:
    """Tells a hint from one for another decision."""
    state = table.current
    throws = (event for event in table.headline if event.kind is Happened.SCORED and event.seat == state.seat)
    if (throw := next(throws, None)) is None:
        return _("💡 Before your first throw")
    # Translators: {throw} is such as "Snouter + Trotter", or a row of digits.
    after = _("💡 After {throw}", throw=game.presenter.name_throw(throw.outcome))
    # Translators: the points of this turn, in the title of a hint.
    return side_by_side(after, _("holding {points}", points=state.total) if state.total else "")
