"""Draws `/help`: the games, the commands, and buttons that start each game."""

from collections.abc import Iterator
from typing import NamedTuple

import discord

from bot.tables.players import DEFAULT_LEVEL
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Item, Screen, button
from bot.ui.kit.text import stacked
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message, _


class _Entry(NamedTuple):
    commands: tuple[str, ...]  # {game} is filled in with the first game's key
    purpose: str = ""
    anywhere: bool = True  # whether it works in DMs and in servers without the bot


_ENTRIES = (
    # Translators: this and the next few follow a command in /help. Be brief, so that each fits one line of a phone.
    _Entry(("{game} start",), Message("play with friends")),
    _Entry(("{game} party",), Message("everyone plays at once"), anywhere=False),
    _Entry(("daily",), Message("today's five puzzles")),
    _Entry(("puzzle",), Message("as many more as you like")),
    _Entry(("review",), Message("was it luck or skill?")),
    _Entry(("{game} rules", "{game} status")),
    _Entry(("{game} leave", "{game} stop")),
    _Entry(("leaderboard", "stats", "history"), anywhere=False),
    _Entry(("odds", "standings", "settings"), anywhere=False),
    _Entry(("forget-me",), Message("erase your name and id")),
)


def help_screen(games: GameKinds, *, direct: bool = False) -> Screen:
    """Build the help screen. With `direct`, list only what works in DMs and in servers without the bot."""
    embed = discord.Embed(colour=PINK)
    for game in games.values():
        embed.add_field(name=f"{game.heading} · /{game.key}", value=game.presenter.pitch, inline=False)
    example = next(iter(games))
    lines = (_line(entry, example) for entry in _ENTRIES if entry.anywhere or not direct)
    embed.add_field(name=_("Commands"), value=stacked(*lines), inline=False)
    embed.set_footer(text=_("The dice are fair, and anyone can check them."))
    return Screen(embeds=[embed], controls=list(_start_buttons(games)))


def _line(entry: _Entry, game: str) -> str:
    commands = " ".join(f"`/{command.format(game=game)}`" for command in entry.commands)
    return f"{commands} {entry.purpose}".rstrip()


def _start_buttons(games: GameKinds) -> Iterator[Item]:
    for row, game in enumerate(games.values()):
        yield button(game.heading, Control.OPEN, game.key, style=discord.ButtonStyle.primary, row=row)
        # Translators: a short button beside a game's name, which starts that game against a computer.
        yield button(_("vs computer"), Control.OPEN_AGAINST, game.key, DEFAULT_LEVEL, row=row)
