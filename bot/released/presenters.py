"""A presenter that was written against the first release, which gave parts of sentences."""

from typing import Any, Self

from bot.games.rules import Action, Event, Happened, Rules, State
from bot.strategy.protocol import Strategy
from bot.ui.game_kind import GameKind
from bot.ui.presenters.protocol import Emojis, ShownThrow, SmallerKeep
from bot.words import _


class _InWholeSentences:
    def __init__(self, presenter: Any) -> None:
        self._presenter = presenter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._presenter, name)

    def show_throw(self, event: Event, keep: str, emojis: Emojis) -> ShownThrow:
        throw = self._presenter.throw(event, keep, emojis)
        return ShownThrow(throw.heading, throw.picture)

    def name_throw(self, outcome: str) -> str:
        return self.show_throw(Event(Happened.SCORED, 0, outcome=outcome), "", {}).heading

    def worth(self, event: Event, keep: str) -> int:
        return event.points

    def tell_score(self, event: Event, keep: str, who: str) -> str:
        return f"{who} {self._presenter.throw(event, keep, {}).scoring}"

    def tell_bust(self, event: Event, who: str) -> str:
        return f"{who} {self._presenter.bust(event)}"

    def smaller_keep(self, state: State) -> SmallerKeep:
        return SmallerKeep("", _("Keep fewer"))

    def choice(self, state: State, action: Action) -> str:
        return _capitalised(self._presenter.instead(state, action))

    def tell_played(self, state: State, action: Action, scores: str) -> str:
        return f"{_capitalised(self._presenter.past(state, action))} at {scores}"


class _AnyGameKind(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, GameKind)


class Game(GameKind, metaclass=_AnyGameKind):
    def __new__(cls, rules: Rules[Any], strategy: Strategy[Any], presenter: Any) -> Self:
        current: Any = presenter if hasattr(presenter, "show_throw") else _InWholeSentences(presenter)
        return super().__new__(cls, rules, strategy, current)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
