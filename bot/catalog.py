"""The only list of games."""

from collections.abc import Callable, Mapping
from typing import Any

from bot.games.chickens import Chickens
from bot.games.pigs import Pigs
from bot.games.rules import Rules
from bot.strategy.cache import SolutionCache
from bot.strategy.chickens import ChickensStrategy
from bot.strategy.pigs import PigsStrategy
from bot.strategy.protocol import Strategy
from bot.ui.game_kind import GameKind, GameKinds
from bot.ui.presenters.chickens import ChickensPresenter
from bot.ui.presenters.pigs import PigsPresenter
from bot.ui.presenters.protocol import Presenter

_Entry = tuple[Rules[Any], Callable[[SolutionCache], Strategy[Any]], Presenter[Any]]

_CATALOG: tuple[_Entry, ...] = (
    (Pigs(), PigsStrategy, PigsPresenter()),
    (Chickens(), ChickensStrategy, ChickensPresenter()),
)

RULES: Mapping[str, Rules[Any]] = {rules.key: rules for rules, _, _ in _CATALOG}


def games(cache: SolutionCache) -> GameKinds:
    return {rules.key: GameKind(rules, strategy(cache), presenter) for rules, strategy, presenter in _CATALOG}


def strategies(cache: SolutionCache) -> Mapping[str, Strategy[Any]]:
    return {key: game.strategy for key, game in games(cache).items()}
