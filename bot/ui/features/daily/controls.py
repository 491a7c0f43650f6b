"""Names the puzzles' buttons.

Each comment lists the arguments in the custom id. Old messages keep their ids, so a released form must never change.
"""

from enum import StrEnum


class PuzzleControl(StrEnum):
    DAILY = "daily"  # as `/daily`
    DAILY_ANSWER = "daily-answer"  # day, puzzle, option
    DAILY_NEXT = "daily-next"  # day
    DAILY_SHARE = "daily-share"  # day
    DAILY_BOARD = "daily-board"  # day
    PRACTICE = "puzzle"  # as `/puzzle`
    PRACTICE_ANSWER = "puzzle-answer"  # kind, seed, step, checksum, right answers in a row, option
    PRACTICE_NEXT = "puzzle-next"  # right answers in a row
    RETRY_ANSWER = "retry-answer"  # game, mistake, checksum, option
    RETRY_NEXT = "retry-next"  # game, mistake
