"""The format of one game in a tournament's match: an ordinary game for two, whose lobby is the Ready check."""

from dataclasses import dataclass
from typing import Any

from bot.games.rules import Rules
from bot.tables.entries import DraftEntry
from bot.tables.formats.turns import TurnsFormat
from bot.tables.refusals import NotPermitted
from bot.tables.seating import Leave, RemovePerson, SetTarget, Stop
from bot.tables.table import Phase, Table
from bot.words import Message

READY_SECONDS = 180
GAME_ENDED_JOB = "match-game-ended"
_NOT_YOURS = Message("This match is for the two who are named in it. You are welcome to watch.")


def seconds_to_get_ready(timer: int) -> int:
    return max(READY_SECONDS, timer)


@dataclass(frozen=True)
class MatchFormat(TurnsFormat):
    tournament_id: int
    later_rounds: int  # this and the next are the match's `Slot`
    position: int
    best_of: int
    top_wins: int  # before this game, of the table's player 0
    bottom_wins: int

    key = "match"
    needs_host = False
    fixed_lobby_clock = True
    always_pings_the_invited = True
    admits_computers = False

    def is_won_by(self, player: int) -> bool:
        """Return whether this player of the table takes the match by winning the game."""
        return (self.top_wins, self.bottom_wins)[player] == self.best_of // 2

    def permit(self, table: Table, request: object) -> None:
        """Leave the Ready check to the tournament. A running game can be left, or stopped by a moderator."""
        if table.phase is Phase.LOBBY and isinstance(request, Leave | Stop | SetTarget | RemovePerson):
            raise NotPermitted(
                Message(
                    "This match is part of a tournament. A player can press Withdraw on its card, "
                    "and an organiser can use `/tournament remove`."
                )
            )

    def lobby_seconds(self, table: Table, now: float) -> float:
        return seconds_to_get_ready(table.options.timer)

    def jobs_at_end(self, table: Table) -> tuple[str, ...]:
        return (*super().jobs_at_end(table), GAME_ENDED_JOB)

    def opening_command(self, rules: Rules[Any]) -> str:
        return "/tournament start"

    def require_free_seat(self, table: Table) -> None:
        if len(table.players) >= 2:
            raise NotPermitted(_NOT_YOURS)

    def start(self, table: Table, user_id: int, *, moderator: bool) -> DraftEntry:
        raise NotPermitted(Message("The match begins when both players have pressed Ready."))
