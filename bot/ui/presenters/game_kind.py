"""A kind of game, such as Pigs, as the screens and handlers know it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bot.games.rules import Rules
from bot.strategy.protocol import Strategy
from bot.ui.presenters.protocol import Presenter
from bot.words import Message


class GameKind(NamedTuple):
    """A game's rules, strategy and presenter."""

    rules: Rules[Any]
    strategy: Strategy[Any]
    presenter: Presenter[Any]

    @property
    def key(self) -> str:
        return self.rules.key

    @property
    def heading(self) -> str:
        return f"{self.presenter.icon} {self.presenter.title}"


GameKinds = Mapping[str, GameKind]


STILL_SOLVING = Message("I'm still solving this game, which takes a minute the first time. Ask again shortly.")
