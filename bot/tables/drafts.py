"""What every request is: something that drafts an entry for a table's log, or refuses."""

from typing import NamedTuple, Protocol

from bot.tables.log import Cause
from bot.tables.table import Player, Table


class DraftEntry(NamedTuple):
    """An entry that has no place in the log yet."""

    player: int | None
    cause: Cause
    action: str
    outcome: str = ""
    newcomer: Player | None = None


class Request(Protocol):
    def decide(self, table: Table) -> DraftEntry: ...
