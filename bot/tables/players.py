"""The people and computers who can sit at a table."""

from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    """How well a computer plays."""

    BEGINNER = "beginner"
    STEADY = "steady"
    PERFECT = "perfect"


DEFAULT_LEVEL = Level.STEADY
COMPUTER_NAMES = {Level.BEGINNER: "Truffle", Level.STEADY: "Barnaby", Level.PERFECT: "The Duchess"}


class Person(NamedTuple):
    """A Discord user, with the name that they go by here."""

    user_id: int
    name: str


class Player(NamedTuple):
    """A person or a computer at a table. A person who asked to be forgotten has neither an id nor a name."""

    user_id: int | None
    name: str
    level: Level | None = None


FORGOTTEN = Player(None, "")
