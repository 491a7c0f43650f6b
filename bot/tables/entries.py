"""The entries of a game's log."""

from enum import StrEnum
from typing import NamedTuple

from bot.tables.players import Player


class Cause(StrEnum):
    """Who or what made an entry."""

    PLAYER = "player"
    TIMEOUT = "timeout"
    COMPUTER = "computer"
    SYSTEM = "system"


class Op(StrEnum):
    """The actions that belong to the table. Any other action in a log is a move of the game."""

    JOIN = "join"
    LEAVE = "leave"
    INVITE = "invite"  # outcome: the kind of invitation
    REMOVE = "remove"  # by the host, who is not named
    ORGANISE = "organise"  # the host gives up their seat, and stays the host
    TARGET = "target"  # outcome: the new one
    START = "start"  # outcome: the first seat
    PICK = "pick"  # outcome: the keep
    PASS = "pass"
    ATTEND = "attend"  # a press that only keeps a party from being deserted
    STOP = "stop"  # outcome: the reason, where the cause does not tell it
    FORGET = "forget"  # outcome: the person's rating, if they have a seat in a rated game


class Entry(NamedTuple):
    """One line of a game's log."""

    sequence: int
    player: int | None
    cause: Cause
    action: str
    outcome: str
    at: float


class DraftEntry(NamedTuple):
    """An entry before it is given its sequence number and time."""

    player: int | None
    cause: Cause
    action: str
    outcome: str = ""
    newcomer: Player | None = None
