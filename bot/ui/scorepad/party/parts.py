"""The parts that a party's screens share."""

from collections.abc import Sequence
from enum import StrEnum

import discord

from bot.games.party import worth
from bot.games.rules import Event, Happened
from bot.tables.table import Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.text import fitted
from bot.ui.presenters.game_kind import GameKind
from bot.ui.presenters.protocol import ShownThrow
from bot.ui.scorepad.options import footer, title

FEW = 4  # names, which is about two lines of a phone


class PartyControl(StrEnum):
    STAY = "party-stay"  # game, round
    MY_SCORE = "party-score"  # game


def frame(table: Table, game: GameKind, text: str, colour: int) -> discord.Embed:
    """Make a party's embed, with its title and footer."""
    embed = discord.Embed(description=text, colour=colour)
    return embed.set_author(name=title(table, game)).set_footer(text=footer(table))


def some_of(names: Sequence[str], most: int = FEW) -> str:
    """List the names in at most `most` items, of which the last counts any that are left out."""
    return fitted(names, most=most if len(names) <= most else most - 1)


def show_throw(game: GameKind, throw: str, gallery: Gallery) -> ShownThrow:
    event = Event(Happened.SCORED if worth(throw) else Happened.BUSTED, 0, worth(throw), throw)
    return game.presenter.show_throw(event, "", gallery.emojis)
