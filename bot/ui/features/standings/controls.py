"""This feature's controls, beside `Control.BOARD` and `Control.HISTORY`. A published form never changes."""

from enum import StrEnum


class StandingsControl(StrEnum):
    PAST_BOARD = "past-board"  # asker, game or nothing, season, sort, page
    SEASONS = "seasons"  # asker, game or nothing, sort; selects a season
    ODDS = "odds"  # asker, game
    CONFIRM_SEASON = "confirm-season"  # the season to end
    CONFIRM_UNLIST = "confirm-unlist"  # user
    RELIST = "relist"  # selects a user
    CONFIRM_RELIST = "confirm-relist"  # user
