"""A presenter that was written against the first release, which gave parts of sentences."""

from collections.abc import Iterable
from inspect import getattr_static
from typing import Any, Self

from bot.games.rules import Action, Event, Happened, Rules, State
from bot.strategy.protocol import Strategy
from bot.ui.game_kind import GameKind
from bot.ui.presenters.protocol import Emojis, Presenter, ShownThrow, SmallerKeep
from bot.words import _

_MADE_FROM = {
    "show_throw": "throw",
    "tell_score": "throw",
    "tell_bust": "bust",
    "choice": "instead",
    "tell_played": "past",
}
_ADDED = ("name_throw", "worth", "smaller_keep")


class _InWholeSentences:
    def __init__(self, presenter: Any) -> None:
        self._presenter = presenter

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


class _Adapted:
    """Some methods of a presenter in whole sentences, and the rest as they are."""

    def __init__(self, presenter: Any, names: Iterable[str]) -> None:
        self._presenter = presenter
        vars(self).update({name: getattr(_InWholeSentences(presenter), name) for name in names})

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_presenter"), name)


def _up_to_date(presenter: Any) -> Any:
    def has_its_own(name: str) -> bool:
        """Rather than the protocol's empty method, or an old one that is only lent."""
        found = getattr_static(presenter, name, None)
        return callable(found) and found is not getattr_static(Presenter, name)

    names = [new for new, old in _MADE_FROM.items() if has_its_own(old) or not has_its_own(new)]
    names += [name for name in _ADDED if not has_its_own(name)]
    return _Adapted(presenter, names) if names and not isinstance(presenter, _Adapted) else presenter


class _AnyGameKind(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, GameKind)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return issubclass(subclass, GameKind)


class Game(GameKind, metaclass=_AnyGameKind):
    def __new__(cls, rules: Rules[Any], strategy: Strategy[Any], presenter: Any) -> Self:
        return super().__new__(cls, rules, strategy, _up_to_date(presenter))

    @classmethod
    def _make(cls, iterable: Iterable[Any]) -> Self:  # type: ignore[override]
        return cls(*iterable)


class Replacing:
    """Lends this method to the catalog's games."""

    def _replace(self: Any, **changes: Any) -> Game:
        return Game(**self._asdict() | changes)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
