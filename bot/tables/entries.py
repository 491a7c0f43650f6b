"""What every request is: something that drafts an entry for a table's log, or refuses."""

from enum import StrEnum
from typing import NamedTuple

from bot.tables.players import Player


class Cause(StrEnum):
    PLAYER = "player"
    TIMEOUT = "timeout"
    COMPUTER = "computer"
    SYSTEM = "system"


class Op(StrEnum):
    """The actions of a table. Any other action in a log belongs to the game."""

    JOIN = "join"
    LEAVE = "leave"
    INVITE = "invite"  # outcome: the kind of invitation
    REMOVE = "remove"  # by the host, who is not named
    TARGET = "target"  # outcome: the new one
    START = "start"  # outcome: the first seat
    PICK = "pick"  # outcome: the keep
    PASS = "pass"
    ATTEND = "attend"  # a press that only keeps a party from being deserted
    STOP = "stop"  # outcome: the reason, where the cause does not tell it
    FORGET = "forget"  # outcome: the person's rating, if they have a seat in a rated game


class Entry(NamedTuple):
    sequence: int
    player: int | None
    cause: Cause
    action: str
    outcome: str
    at: float


class DraftEntry(NamedTuple):
    """An entry that has no place in the log yet."""

    player: int | None
    cause: Cause
    action: str
    outcome: str = ""
    newcomer: Player | None = None
