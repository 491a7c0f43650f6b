"""Draws `/help`: the games, buttons that start each, and the commands to try first."""

from collections.abc import Iterator

import discord

from bot import __version__
from bot.tables.players import DEFAULT_LEVEL
from bot.ui.features.help.command_list import full_name, usable_commands
from bot.ui.features.help.controls import HelpControl
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Item, Screen, button
from bot.ui.kit.text import stacked
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message, _

# By the start of a command's name. Each is shown only where such a command works.
_HIGHLIGHTS = {
    # Translators: this and the next few follow a command in /help. Be brief, so that each fits one line of a phone.
    "daily": Message("today's five puzzles"),
    "pigs party": Message("everyone plays at once"),
    "tournament": Message("run a knockout"),
    "schedule": Message("plan a game night"),
    "games": Message("find your games"),
}


def help_screen(games: GameKinds, *, direct: bool = False) -> Screen:
    """Build the help screen. With `direct`, name only what works in DMs and in servers without the bot."""
    embed = discord.Embed(description=_("Press a game to play the computer."), colour=PINK)
    for game in games.values():
        embed.add_field(name=f"{game.heading} · /{game.key}", value=game.presenter.pitch, inline=False)
    names = [full_name(command) for command in usable_commands(games, direct=direct)]
    lines = (
        f"`/{start}` {purpose}"
        for start, purpose in _HIGHLIGHTS.items()
        if any(name.startswith(start) for name in names)
    )
    embed.add_field(name=_("Also try"), value=stacked(*lines), inline=False)
    embed.set_footer(text=_("Trotter {version} · Fair dice that anyone can check", version=__version__))
    return Screen(embeds=[embed], controls=list(_buttons(games)))


def _buttons(games: GameKinds) -> Iterator[Item]:
    for row, game in enumerate(games.values()):
        blue = discord.ButtonStyle.primary
        yield button(game.heading, Control.OPEN_AGAINST, game.key, DEFAULT_LEVEL, style=blue, row=row)
        yield button(_("With friends"), Control.OPEN, game.key, row=row)
    yield button(_("Commands"), HelpControl.COMMANDS, row=len(games))
    yield button(_("Privacy"), HelpControl.PRIVACY, row=len(games))
