"""The computer players' levels."""

from enum import StrEnum


class Level(StrEnum):
    BEGINNER = "beginner"
    STEADY = "steady"
    PERFECT = "perfect"


DEFAULT_LEVEL = Level.STEADY
NAMES = {Level.BEGINNER: "Truffle", Level.STEADY: "Barnaby", Level.PERFECT: "The Duchess"}
