"""Limits that real use never meets, so that nobody can crowd out the rest."""

from collections import Counter
from collections.abc import Callable

from bot.tables.requests import Refusal
from bot.words import ngettext

TABLES_PER_SERVER = 200
COMMANDS, WINDOW_SECONDS = 30, 10  # for each person


class Throttle:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._window_ends = 0.0
        self._counts: Counter[int] = Counter()

    def admit(self, user_id: int) -> None:
        """Raises Refusal."""
        if (now := self._now()) >= self._window_ends:
            self._window_ends, self._counts = now + WINDOW_SECONDS, Counter()
        self._counts[user_id] += 1
        if self._counts[user_id] > COMMANDS:
            # Translators: the plural follows the commands; {seconds} is always several.
            text = ngettext(
                "That's over {count} command in {seconds} seconds. Wait a moment, then go on.",
                "That's over {count} commands in {seconds} seconds. Wait a moment, then go on.",
                COMMANDS,
                seconds=WINDOW_SECONDS,
            )
            raise Refusal(text)
