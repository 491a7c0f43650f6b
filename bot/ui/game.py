"""A game as the screens and handlers know it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bot.games.rules import Rules
from bot.strategy.protocol import Strategy
from bot.ui.presenters.protocol import Presenter


class Game(NamedTuple):
    rules: Rules[Any]
    strategy: Strategy[Any]
    presenter: Presenter[Any]

    @property
    def key(self) -> str:
        return self.rules.key

    @property
    def heading(self) -> str:
        return f"{self.presenter.icon} {self.presenter.title}"


Games = Mapping[str, Game]
