"""The options that a game is opened with: its target, house rules, timer and coach."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from bot.games.rules import Rules
from bot.words import Message

TIMERS = range(15, 86_401)  # the seconds allowed for a decision
DEFAULT_TIMER = 90
PACES = range(4, 31)  # a party's timer: the seconds between its throws
DEFAULT_PACE = 8


class BadOption(ValueError):
    """An option has a value that the game does not offer. The message is for the person who chose it."""

    def __init__(self, option: str, message: Message) -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True, slots=True)
class Options:
    target: int
    house: frozenset[str]
    timer: int = DEFAULT_TIMER
    coach: bool = False

    def written_out(self, rules: Rules[Any]) -> dict[str, int]:
        """Return every option by name, defaults too, so that a later default cannot change an old game."""
        house = {rule.key: rule.key in self.house for rule in rules.house_rules}
        return {"target": self.target, "timer": self.timer, "coach": self.coach, **house}

    @classmethod
    def read(cls, rules: Rules[Any], values: Mapping[str, object], timers: range) -> Self:
        """Parse what `written_out` returns. A house rule that is not mentioned is off. Raises BadOption."""
        target, timer = values.get("target"), values.get("timer")
        if type(target) is not int or target not in rules.targets:
            raise BadOption("target", Message("That target is not one that this game offers."))
        if type(timer) is not int or timer not in timers:
            raise BadOption(
                "timer", Message("The timer must be from {least} to {most} seconds.", least=timers[0], most=timers[-1])
            )
        house = {rule.key: values.get(rule.key, False) for rule in rules.house_rules}
        for option, value in {"coach": values.get("coach"), **house}.items():
            if not isinstance(value, bool):
                raise BadOption(option, Message("The option `{option}` must be true or false.", option=option))
        return cls(target, frozenset(key for key, on in house.items() if on), timer, bool(values["coach"]))

    @staticmethod
    def unknown_house_rules(rules: Rules[Any], values: Mapping[str, object]) -> list[str]:
        """Return the house rules that are on in `values` but that these rules do not have."""
        known = Options(0, frozenset()).written_out(rules)
        return [name for name, value in values.items() if value is True and name not in known]

    def carried_over(self, rules: Rules[Any]) -> Self:
        """Return the nearest options that `rules` offer, for the rematch of a game played by an earlier version."""
        target = self.target if self.target in rules.targets else rules.default_target
        return replace(self, target=target, house=self.house & {rule.key for rule in rules.house_rules})
