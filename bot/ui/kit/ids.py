"""The ids of buttons and selects. Old messages carry them for ever, so a published form never changes.

An id is the prefix, a control and its arguments, joined by colons: `t1:roll:<game>:<version>`.
"""

from enum import StrEnum

PREFIX = "t1"


class Control(StrEnum):
    """The shared buttons and selects, each with the arguments in its id. A feature may define more of its own."""

    JOIN = "join"  # game
    LEAVE = "leave"  # game
    ADD = "add"  # game, version
    LEVEL = "level"  # game, version; selects a level; on the first release's lobbies
    REMOVE = "remove"  # game; selects a player; likewise
    START = "start"  # game
    ROLL = "roll"  # game, version
    STAY = "stay"  # game, version
    CONTINUE = "continue"  # game, version
    KEEP = "keep"  # game, version; selects a keep
    KEEP_FEWER = "fewer"  # game, version, keep; keeps those dice and rolls
    GIVE_UP = "give-up"  # game
    CARRY_ON = "carry-on"  # game; lets a computer move where only a click can redraw
    ACCEPT = "accept"  # game
    DECLINE = "decline"  # game
    CHANGE = "change"  # game, version; selects a line of the lobby's menu
    STOP_THREADS = "stop-threads"  # selects the person who opened them
    CONFIRM_STOP_THREADS = "confirm-stop-threads"  # that person
    OPEN = "open"  # kind; as `start`
    REOPEN = "reopen"  # game; as `start`, with the options and computers of a lobby that has closed
    GAMES = "games"  # whose, page
    OPEN_AGAINST = "against"  # kind, level; as `start computer:`
    COMPUTER_INSTEAD = "instead"  # game, level; with the options of a lobby that nobody else could see
    RULES = "rules"  # game
    DICE = "dice"  # game; shows the full fingerprint, and the secret once it may be known
    RETRY = "retry"  # game; the presser's mistakes, as puzzles
    HINT = "hint"  # game, version
    REMATCH = "rematch"  # game
    REVIEW = "review"  # game
    RECORD = "record"  # game
    CONFIRM_LEAVE = "confirm-leave"  # game
    CONFIRM_STOP = "confirm-stop"  # game
    CONFIRM_FORGET = "confirm-forget"  # user
    CANCEL = "cancel"
    BOARD = "board"  # asker, game or nothing, period, sort, page
    HISTORY = "history"  # asker, game or nothing, player or 0, page, direction, the game to go on from or 0


def custom_id(control: str, *arguments: object) -> str:
    return ":".join((PREFIX, control, *map(str, arguments)))


def split_id(text: str) -> tuple[str, list[str]]:
    """Split an id into its control and arguments. Raises ValueError."""
    prefix, control, *arguments = text.split(":")
    if prefix != PREFIX:
        raise ValueError("a foreign id")
    return control, arguments


def number(text: str) -> int:
    """Parse an id or a version that is small enough for the database. Raises ValueError."""
    if not (text.isascii() and text.isdigit() and int(text) < 2**63):
        raise ValueError("not a number")
    return int(text)


def page_number(text: str) -> int:
    """Parse a page number. Raises ValueError."""
    if (page := number(text)) > 10**6:
        raise ValueError("no such page")
    return page
