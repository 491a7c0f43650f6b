"""The kinds of game that have standings."""

from contextlib import suppress

from bot.games.party import PARTY
from bot.tables.refusals import Refusal
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.words import _


def with_standings(games: GameKinds, kind: str = "") -> list[GameKind]:
    """One kind, or all of them if `kind` is empty. Raises Refusal."""
    every = list(games.values())
    with suppress(KeyError):
        every.append(games[PARTY])  # a catalog that has it does not list it
    if chosen := [game for game in every if kind in ("", game.key)]:
        return chosen
    raise Refusal(_("I don't know that game."))
