"""Names and finds the dated copies of a database in `backups/`."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.storage.engines.address import Address, SqliteAddress

# Why a copy was made, which ends its name. UPGRADE is followed by the schema that the copy has.
DAILY, UPGRADE, REPLACED, UNREADABLE = "daily", "before-upgrade-from-", "before-restore", "unreadable"
_TIME = "%Y-%m-%d-%H%M%S"


class Backup(NamedTuple):
    made_at: float
    reason: str
    file: Path

    @property
    def restorable(self) -> bool:
        """Whether it is a copy to go back to, rather than what a restore put aside."""
        return self.reason not in (REPLACED, UNREADABLE)


class BackupFolder:
    """The folder `backups` beside a SQLite file or, for PostgreSQL, in the working folder.

    It knows only the files that it named, so it never takes a host's own for one to delete.
    """

    def __init__(self, address: Address) -> None:
        file = address.file if isinstance(address, SqliteAddress) else Path("postgresql")
        self.path = file.parent / "backups"
        self._prefix = file.name.removesuffix(".db")
        self.draft = self.path / f".{self._prefix}-draft"  # a copy that is still being written
        self.lock = self.path / f".{self._prefix}-lock"  # held by the process that is writing it
        self.expired = self.path / f".{self._prefix}-expired"  # a copy that is being deleted

    def create(self) -> None:
        self.path.mkdir(mode=0o700, exist_ok=True)

    def new_file(self, reason: str, now: float) -> Path:
        """Return an unused name for a copy that is made now."""
        file = self.path / f"{self._prefix}-{datetime.fromtimestamp(now, UTC):{_TIME}}-{reason}.db"
        return self.new_file(reason, now + 1) if file.exists() else file

    def copies(self) -> list[Backup]:
        """Return every dated copy, oldest first."""
        reasons = rf"{DAILY}|{UPGRADE}\w+|{REPLACED}|{UNREADABLE}"
        pattern = re.compile(rf"{re.escape(self._prefix)}-([\d-]{{17}})-({reasons})\.db")
        found = []
        with suppress(OSError):  # a folder that is missing or unreadable has nothing to offer
            for file in self.path.iterdir():
                with suppress(ValueError):
                    if name := pattern.fullmatch(file.name):
                        made_at = datetime.strptime(name[1], _TIME).replace(tzinfo=UTC).timestamp()
                        found.append(Backup(made_at, name[2], file))
        return sorted(found)

    def latest(self) -> Backup | None:
        """Return the newest copy to go back to."""
        return next((copy for copy in reversed(self.copies()) if copy.restorable), None)


def how_to_restore(address: Address) -> str:
    """Tell the host which command brings back the latest backup."""
    if latest := BackupFolder(address).latest():
        return f'Stop the bot, and restore the latest backup: python -m bot restore "{latest.file}"'
    return "Stop the bot, and restore your latest backup: python -m bot restore FILE"
