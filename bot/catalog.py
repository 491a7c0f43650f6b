"""The one list of games, each with its rules, strategy and presenter."""

from collections.abc import Callable
from typing import Any

from bot.games.chickens import Chickens
from bot.games.party import Party
from bot.games.pigs import Pigs
from bot.games.rules import Rules
from bot.games.versions import Versioned
from bot.strategy.cache import SolutionCache
from bot.strategy.chickens import ChickensStrategy
from bot.strategy.chickens import solver as chickens_solver
from bot.strategy.pigs import PigsStrategy
from bot.strategy.protocol import Strategy
from bot.ui.presenters.chickens import ChickensPresenter
from bot.ui.presenters.game_kind import GameKind
from bot.ui.presenters.party import PartyPresenter
from bot.ui.presenters.pigs import PigsPresenter
from bot.ui.presenters.protocol import Presenter

_Entry = tuple[Rules[Any], Callable[[SolutionCache], Strategy[Any]], Presenter[Any]]

# A line for each version of a game's rules. Stored games and records need theirs for good, so none is ever removed.
_CATALOG: tuple[_Entry, ...] = (
    (Pigs(), PigsStrategy, PigsPresenter()),
    (Chickens(), ChickensStrategy, ChickensPresenter()),
    (Party(), PigsStrategy, PartyPresenter()),  # it has no computers, chances or review, so its strategy is not asked
)
_VARIANTS = (Party.key,)

RULES = Versioned({(rules.key, rules.version): rules for rules, _, _ in _CATALOG}, _VARIANTS)
LARGE_SOLUTIONS = [chickens_solver.recipe(hot_dice) for hot_dice in (False, True)]  # those that do not ship


def games(cache: SolutionCache) -> Versioned[GameKind]:
    """Return every kind of game by its key, with strategies that get their solutions from `cache`."""
    kinds = (GameKind(rules, strategy(cache), presenter) for rules, strategy, presenter in _CATALOG)
    return Versioned({(kind.key, kind.rules.version): kind for kind in kinds}, _VARIANTS)


def strategies(cache: SolutionCache) -> Versioned[Strategy[Any]]:
    """Return each game's strategy by its key."""
    return games(cache).map(lambda game: game.strategy)
