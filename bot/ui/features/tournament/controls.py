"""The buttons of a tournament. Each has the tournament's id as its first argument."""

from enum import StrEnum


class TournamentControl(StrEnum):
    JOIN = "tournament-join"
    LEAVE = "tournament-leave"  # Withdraw, after the start
    START = "tournament-start"
    RULES = "tournament-rules"
    MY_MATCH = "tournament-mine"
    WATCH = "tournament-watch"
    BRACKET = "tournament-bracket"
    PAGE = "tournament-page"  # and how many rounds follow the page's first
    CONFIRM_WITHDRAW = "confirm-withdraw"
    CONFIRM_REMOVE = "confirm-remove-entrant"  # and the person
    CONFIRM_STOP = "confirm-stop-tournament"
