"""Tells people how long erased data lasts on the host's disk."""

from bot.services.retention import SCRUB_MINUTES
from bot.storage.engines.address import SqliteAddress
from bot.ui.handling.services import Services
from bot.words import _, ngettext


def describe_traces(services: Services) -> str:
    """Say when the database's file is tidied, and how long backups last."""
    hosts_own = _("Any backups that my host makes last until they delete them.")
    if not isinstance(services.store.database.address, SqliteAddress):
        return hosts_own
    tidied = _("My database's file is tidied within {minutes} minutes.", minutes=SCRUB_MINUTES)
    if not (days := services.settings.backup_days):
        return f"{tidied} {hosts_own}"
    backups = ngettext(
        "My daily backups keep a copy for {count} day.", "My daily backups keep a copy for {count} days.", days
    )
    return f"{tidied} {backups}"
