"""A server's defaults, as set with `/settings`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.games.rules import Rules, default_house
from bot.tables.formats import format_of
from bot.tables.options import BadOption, Options
from bot.words import languages

PINGS, THREADS, LANGUAGE = "pings", "threads", "language"


@dataclass(frozen=True, slots=True)
class Preferences:
    values: Mapping[str, Any]  # only what was set, by name: "pings", or a game's option such as "<game>.target"

    @property
    def pings(self) -> bool:
        return bool(self.values.get(PINGS, True))

    @property
    def threads(self) -> bool:
        return bool(self.values.get(THREADS, False))

    @property
    def language(self) -> str | None:
        """The language of shared messages, or None to use that of whoever asks for them."""
        language = self.values.get(LANGUAGE)
        return language if language in languages() else None

    def options(self, rules: Rules[Any], chosen: Mapping[str, int] | None = None) -> Options:
        """Return a game's options: those `chosen`, else the server's, else the standard ones. Raises BadOption."""
        timers = format_of(rules).timers
        usual = Options(rules.default_target, default_house(rules.house_rules)).written_out(rules)
        for option in usual:
            if (value := self.values.get(setting_name(rules, option))) is not None:
                with suppress(BadOption):  # set under earlier rules, and no longer on offer
                    Options.read(rules, usual | {option: value}, timers)
                    usual[option] = value
        return Options.read(rules, usual | dict(chosen or {}), timers)


def setting_name(rules: Rules[Any], option: str) -> str:
    """Return the name under which a server's default for a game's option is stored."""
    return f"{rules.key}.{option}"
