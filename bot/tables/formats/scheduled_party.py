"""The format of a party on a server's schedule, which has no host and starts by the clock."""

from dataclasses import dataclass
from typing import ClassVar

from bot.games.rules import MIN_SEATS
from bot.tables.entries import Cause, DraftEntry, Op
from bot.tables.formats.party import PartyFormat
from bot.tables.refusals import NotPermitted
from bot.tables.requests import Start
from bot.tables.schedule import LATEST_START_SECONDS
from bot.tables.seating import RemovePerson, SetTarget, Stop
from bot.tables.table import LOBBY_SECONDS, Phase, Table
from bot.words import Message

LATE_NOTICE_SECONDS = 30  # before a start that the bot was off for


@dataclass(frozen=True)
class ScheduledParty(PartyFormat):
    starts_at: float

    key: ClassVar[str] = "scheduled-party"
    needs_host: ClassVar[bool] = False
    fixed_lobby_clock: ClassVar[bool] = True

    def permit(self, table: Table, request: object) -> None:
        """Refuse what only a host may ask of a lobby, since whoever joined first is none."""
        by_moderator = isinstance(request, Start | Stop) and request.moderator
        for_a_host = isinstance(request, Start | Stop | SetTarget | RemovePerson)
        if table.phase is Phase.LOBBY and for_a_host and not by_moderator:
            raise NotPermitted(Message("This party starts by itself. Someone with Manage Messages can stop it."))
        super().permit(table, request)

    def lobby_seconds(self, table: Table, now: float) -> float:
        if now > self.starts_at + LATEST_START_SECONDS:
            return LOBBY_SECONDS  # too late to start, so leave it for the schedule to close
        return self.starts_at - now if now < self.starts_at else LATE_NOTICE_SECONDS

    def lobby_time_up(self, table: Table) -> DraftEntry:
        if len(table.seats) < MIN_SEATS:
            return super().lobby_time_up(table)
        return DraftEntry(None, Cause.SYSTEM, Op.START, "0")


@dataclass(frozen=True, slots=True)
class OpenEmpty:
    """The bot opens a lobby with nobody in it. A log needs a first entry, so this states the target."""

    def decide(self, table: Table) -> DraftEntry:
        return DraftEntry(None, Cause.SYSTEM, Op.TARGET, str(table.options.target))
