"""Compares what a scorepad shows with what it should show, and names the next step. Nothing here does I/O."""

from enum import Enum, auto
from typing import NamedTuple, Self

from bot.sessions.clocks import NOTICEABLE_SECONDS
from bot.tables.results import Update
from bot.tables.table import Phase

BURIED = 5  # messages under a scorepad
COMEBACKS = 2  # for one decision, so as not to fight a moderator or a cleaning bot


class Step(Enum):
    NOTHING = auto()
    EDIT = auto()
    POST = auto()
    MOVE_DOWN = auto()  # take the old message's buttons off, then post
    PING = auto()  # in a message of its own


class Plan(NamedTuple):
    """What is known of one scorepad. Each method returns the plan after an event."""

    wanted: Update
    shown: Update | None = None  # None if that is not known, or the message is no scorepad just now
    message_id: int | None = None
    moving: bool = False  # to the bottom of the channel
    pings: tuple[int, ...] = ()  # whom the next post notifies
    pings_apart: tuple[int, ...] = ()  # whom to notify without touching the scorepad
    messages_below: int = 0
    deletions: int = 0  # during this decision
    vacated: bool = False  # the message says that the scorepad has moved

    @property
    def step(self) -> Step:
        if self.message_id is None:
            return Step.POST if self.deletions <= COMEBACKS or self.pings else Step.NOTHING
        if self.moving:
            return Step.POST if self.vacated else Step.MOVE_DOWN
        return Step.EDIT if self.behind else Step.PING if self.pings_apart else Step.NOTHING

    @property
    def behind(self) -> bool:
        """Whether the message may show something other than the latest update."""
        return self.shown is None or not (self.shown is self.wanted or draw_the_same(self.shown, self.wanted))

    @property
    def playable(self) -> bool:
        """Whether Discord shows the decision at hand, even if with an old deadline."""
        return self.shown is not None and self.shown.table.version == self.wanted.table.version

    def wanting(self, update: Update) -> Self:
        """Note a new update, and plan a repost if the scorepad is buried and play is at a break."""
        old, new = self.wanted.table, update.table
        if update is self.wanted or (new.length, len(update.feats)) < (old.length, len(self.wanted.feats)):
            return self
        buried = self.messages_below >= BURIED and new.format.is_break(old, new)
        moving = new.phase is not Phase.CLOSED if buried else self.moving
        if new.version == old.version:
            return self._replace(wanted=update, moving=moving)
        return self._replace(wanted=update, moving=moving, pings=(), pings_apart=(), deletions=0)

    def nudged(self, version: int, pings: tuple[int, ...]) -> Self:
        """Plan a repost for a slow player. With nobody to ping, only a scorepad with messages under it is reposted.

        A scorepad with a choice of keeps stays where it is, since a repost would close the player's open menu.
        """
        table = self.wanted.table
        if version != table.version:
            return self
        if self.message_id and not self.moving and len({action.keep for action in table.actions}) > 1:
            return self._replace(pings_apart=pings)
        return self._replace(moving=True, pings=pings) if pings or self.messages_below else self

    def pinged(self) -> Self:
        return self._replace(pings_apart=())

    def delayed(self, seconds: float) -> Self:
        """Move the deadline to where the clock will put it once the scorepad shows, so that one edit does."""
        deadline = self.wanted.deadline
        if deadline is None or seconds < NOTICEABLE_SECONDS:
            return self
        return self._replace(wanted=self.wanted._replace(deadline=deadline + seconds))

    def after_message(self, message_id: int) -> Self:
        """Count a new message in the channel, if it is below the scorepad."""
        below = self.message_id is not None and message_id > self.message_id
        return self._replace(messages_below=self.messages_below + 1) if below else self

    def doubting(self) -> Self:
        """Forget what the message shows, so that it is redrawn."""
        return self._replace(shown=None)

    def to_move(self) -> Self:
        """Plan a repost at the bottom of the channel."""
        return self._replace(moving=True)

    def as_stored(self, message_id: int | None, *, moving: bool) -> Self:
        """Take the message's id from the database."""
        return self._replace(message_id=message_id, moving=self.moving or moving)

    def edited(self, message_id: int, shown: Update) -> Self:
        """Note a successful edit, unless the message was deleted while the edit was on its way."""
        return self._replace(shown=shown, vacated=False) if message_id == self.message_id else self

    def left(self, message_id: int) -> Self:
        """Note that the message's buttons have been taken off."""
        return self._replace(shown=None, vacated=True) if message_id == self.message_id else self

    def deleted(self) -> Self:
        return self._replace(message_id=None, shown=None, vacated=False, deletions=self.deletions + 1)

    def found_at(self, message_id: int) -> Self:
        """Note that the scorepad is this message. If that is news, what it shows is unknown."""
        if message_id == self.message_id:
            return self
        return self._replace(message_id=message_id, shown=None, messages_below=0, vacated=False)

    def posted(self, message_id: int, shown: Update | None) -> Self:
        return self.found_at(message_id)._replace(shown=shown, moving=False, pings=(), vacated=False)

    def staying(self) -> Self:
        """Give up a repost, so that the old message has to do."""
        return self._replace(moving=False, pings_apart=(), messages_below=0, vacated=False)


def draw_the_same(one: Update, other: Update) -> bool:
    """Return whether two updates of a table give the same scorepad, but for a second or so of deadline."""
    return (
        (one.table.length, one.chances, one.feats) == (other.table.length, other.chances, other.feats)
        and abs((one.deadline or 0) - (other.deadline or 0)) < NOTICEABLE_SECONDS
    )  # fmt: skip
