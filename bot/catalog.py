"""The only list of games."""

from collections.abc import Mapping
from typing import Any

from bot.games.chickens import Chickens
from bot.games.pigs import Pigs
from bot.games.rules import Rules
from bot.strategy.cache import TableCache
from bot.strategy.chickens import ChickensStrategy
from bot.strategy.pigs import PigsStrategy
from bot.strategy.protocol import Strategy

RULES: Mapping[str, Rules[Any]] = {"pigs": Pigs(), "chickens": Chickens()}


def strategies(cache: TableCache) -> Mapping[str, Strategy[Any]]:
    return {"pigs": PigsStrategy(cache), "chickens": ChickensStrategy(cache)}
