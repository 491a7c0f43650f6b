"""Limits on tables and commands, which real use never meets, so that nobody can crowd out the rest."""

import asyncio
from collections import Counter
from collections.abc import Callable
from weakref import WeakValueDictionary

from bot.tables.refusals import Refusal
from bot.words import _, ngettext

TABLES_PER_SERVER = 200
TABLES_PER_PERSON = 10  # that they opened, in one server
DIRECT_TABLES_PER_PERSON = 50  # more, since these have no clock to end them
COMMANDS, WINDOW_SECONDS = 30, 10  # for each person


def require_room_for_a_table(in_server: int | None, opened: int) -> None:
    """Raise Refusal if the server (None for a DM) or the person already has the most live tables."""
    if opened >= (limit := DIRECT_TABLES_PER_PERSON if in_server is None else TABLES_PER_PERSON):
        raise Refusal(_("You have {limit} tables open, which is the limit. Finish or stop one first.", limit=limit))
    if (in_server or 0) >= (limit := TABLES_PER_SERVER):
        raise Refusal(
            _("This server has {limit} tables open, which is the limit. Finish or stop one first.", limit=limit)
        )


class Throttle:
    """Limits how fast each person can send commands."""

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic = monotonic
        self._window_ends = 0.0
        self._counts: Counter[int] = Counter()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, subject: int) -> asyncio.Lock:
        """Return the lock of one person or one game, to hold between checking a limit and acting on it."""
        return self._locks.setdefault(subject, asyncio.Lock())

    def admit(self, user_id: int) -> None:
        """Count a command. Raises Refusal if the person has sent too many."""
        if (now := self._monotonic()) >= self._window_ends:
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
