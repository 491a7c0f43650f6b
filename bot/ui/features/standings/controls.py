"""Names the standings' buttons and menus, apart from `Control.BOARD` and `Control.HISTORY`.

Each comment lists the arguments in the custom id. Old messages keep their ids, so a released form must never change.
"""

from enum import StrEnum


class StandingsControl(StrEnum):
    PAST_BOARD = "past-board"  # asker, game or nothing, season, sort, page
    SEASONS = "seasons"  # asker, game or nothing, sort; selects a season
    ODDS = "odds"  # asker, game
    CAREER = "career"  # user, game
    FEATS = "feats"  # user
    CONFIRM_SEASON = "confirm-season"  # the season to end
    CONFIRM_UNLIST = "confirm-unlist"  # user
    RELIST = "relist"  # selects a user
    CONFIRM_RELIST = "confirm-relist"  # user
