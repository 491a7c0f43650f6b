"""Defines the SQL tables. A change here needs a migration, and docs/privacy.md has to stay true."""

from bot.storage.schema.base import metadata
from bot.storage.schema.community import members, servers, settings
from bot.storage.schema.daily import daily_entrants, daily_puzzles, daily_tries
from bot.storage.schema.forgotten import forgotten_removals, forgotten_seats, forgotten_tries
from bot.storage.schema.play import AWAITS_REVIEW, AWAITS_SCOREPAD, LIVE, games, moves, players
from bot.storage.schema.schedule import events, homes, occurrences, sign_ups
from bot.storage.schema.totals import careers, results, rivalries, tallies, throws
from bot.storage.schema.tournaments import tournament_contacts, tournament_entrants, tournament_matches
from bot.storage.schema.work import jobs, posts, reserved_channels

__all__ = [
    "AWAITS_REVIEW",
    "AWAITS_SCOREPAD",
    "LIVE",
    "careers",
    "daily_entrants",
    "daily_puzzles",
    "daily_tries",
    "events",
    "forgotten_removals",
    "forgotten_seats",
    "forgotten_tries",
    "games",
    "homes",
    "jobs",
    "members",
    "metadata",
    "moves",
    "occurrences",
    "players",
    "posts",
    "reserved_channels",
    "results",
    "rivalries",
    "servers",
    "settings",
    "sign_ups",
    "tallies",
    "throws",
    "tournament_contacts",
    "tournament_entrants",
    "tournament_matches",
]
