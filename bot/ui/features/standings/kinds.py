"""The kinds of game that have standings."""

from bot.games.party import PARTY
from bot.tables.requests import Refusal
from bot.ui.game_kind import GameKind, GameKinds
from bot.words import _


def with_standings(games: GameKinds, kind: str = "") -> list[GameKind]:
    """One kind, or all of them if `kind` is empty. Raises Refusal."""
    every = [*games.values(), *filter(None, [games.get(PARTY)])]
    if chosen := [game for game in every if kind in ("", game.key)]:
        return chosen
    raise Refusal(_("I don't know that game."))
