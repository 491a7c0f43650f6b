"""Defines what the standings screens ask of a kind of board. `kinds.py` has the implementations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from bot.storage.standings.boards import Career
from bot.storage.standings.ranking import Sort
from bot.ui.features.standings.board_lines import Column
from bot.ui.presenters.game_kind import GameKind


class BoardKind(ABC):
    """Says how one kind of result is ranked and shown."""

    key: str
    title: str
    icon: str
    colour: int
    command: str  # opens something that counts on this board
    sorts: Sequence[Sort]  # those that it has figures for, the default first
    rated: bool  # such a board is shown even when it is empty, and such a career in a `/stats` that names no game

    @property
    def heading(self) -> str:
        return f"{self.icon} {self.title}"

    def sort_for(self, asked: Sort) -> Sort:
        """Return the sort that was asked for, or the default if this board has no such figure."""
        return asked if asked in self.sorts else self.sorts[0]

    @abstractmethod
    def columns(self, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
        """Return the columns to show, the sorted one first. `with_gain` asks for the change in rating too."""

    @abstractmethod
    def career_lines(self, career: Career, head_to_head: str, *, brief: bool) -> Iterator[str]:
        """Yield this board's part of `/stats`. `head_to_head` is the line on games against the asker, or empty."""

    def trophy(self, career: Career) -> str:
        """Return the line for the trophy shelf, which is empty unless each win on this board is a trophy."""
        return ""


class GameBoard(BoardKind):
    """A board of single games, which takes its name and look from the game."""

    def __init__(self, game: GameKind, command: str) -> None:
        self.game = game
        self.command = command
        self.key = game.key
        self.title = game.presenter.title
        self.icon = game.presenter.icon
        self.colour = game.presenter.colour

    @abstractmethod
    def tell_win(self, winner: str) -> str:
        """Describe a win for `/history`, as in "Ann won"."""
