"""Gathers the parts of storage into one object."""

from collections.abc import Mapping
from typing import Any

from bot.games.rules import Rules
from bot.storage.daily import Dailies
from bot.storage.directory import Directory
from bot.storage.engines.database import Database
from bot.storage.erasure import Erasure
from bot.storage.games import GameStore
from bot.storage.homes import Homes
from bot.storage.jobs import JobStore
from bot.storage.placements import Placements
from bot.storage.posts import PostStore
from bot.storage.schedule import Schedule
from bot.storage.servers import Servers
from bot.storage.standings.boards import Standings
from bot.storage.tournaments import Tournaments


class Store:
    """Gives access to everything that is stored, with an attribute for each subject."""

    def __init__(self, database: Database, rules: Mapping[str, Rules[Any]]) -> None:
        self.database = database
        self.rules = rules
        self.jobs = JobStore(database)
        self.posts = PostStore(database, self.jobs)
        self.games = GameStore(database, rules, self.jobs)
        self.directory = Directory(database)
        self.placements = Placements(database)
        self.standings = Standings(database, self.jobs, self.posts)
        self.daily = Dailies(database)
        self.servers = Servers(database)
        self.erasure = Erasure(database, self.jobs)
        self.schedule = Schedule(database, self.jobs, self.posts)
        self.homes = Homes(database, self.jobs, self.posts, self.schedule)
        self.tournaments = Tournaments(database, self.jobs, self.posts, self.standings)
