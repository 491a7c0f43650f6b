"""Defines what the standings screens ask of a kind of board. `kinds.py` has the implementations."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import discord

from bot.storage.standings.boards import Career
from bot.storage.standings.ranking import Sort
from bot.ui.features.standings.board_lines import Column
from bot.ui.presenters.game_kind import GameKind


class BoardKind(ABC):
    """Says how the results of one kind of game are ranked and shown. It takes its name and look from the game."""

    sorts: Sequence[Sort]  # those that it has figures for, the default first
    champion_sorts: Sequence[Sort]  # the leader by each of these is a champion when a season ends
    listed_when_empty: bool  # by a `/leaderboard` that names no game
    listed_in_odds: bool  # by an `/odds` that names no game

    def __init__(self, game: GameKind, command: str) -> None:
        self.game = game
        self.command = command  # opens a game that counts on this board
        self.key = game.key
        self.title = game.presenter.title
        self.icon = game.presenter.icon
        self.colour = game.presenter.colour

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
    def tell_win(self, winner: str) -> str:
        """Describe a win for `/history`, as in "Ann won"."""

    @abstractmethod
    def career_embed(self, career: Career, head_to_head: str) -> discord.Embed:
        """Build this board's part of `/stats`. `head_to_head` is the line on games against the asker, or empty."""
