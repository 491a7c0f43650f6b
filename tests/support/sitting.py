"""A pure table with its log, for tests that need no database and no Discord."""

import hashlib
import random
from contextlib import contextmanager

import pytest

from bot import catalog
from bot.tables import record
from bot.tables.entries import Cause, Entry, Op
from bot.tables.formats import format_of
from bot.tables.log import apply
from bot.tables.players import Level, Person
from bot.tables.preferences import Preferences
from bot.tables.refusals import Refusal
from bot.tables.requests import ComputerMove, Pick, Play, Start, TimeUp, carry_out, clock_key
from bot.tables.seating import AddComputer, Join, Leave, Stop
from bot.tables.table import Setup, Table
from bot.words import Message

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal")
PEOPLE = tuple(Person(user_id, name) for user_id, name in enumerate(NAMES, 900_000_001))
ANN, BOB, CAT, DAN = (person.user_id for person in PEOPLE[:4])
STRANGER = Person(900_000_099, "Zed")


@contextmanager
def refused(kind=Refusal):
    """By exactly this kind of refusal, in words that are marked for translation."""
    with pytest.raises(Refusal) as raised:
        yield
    assert (raised.type, type(raised.value.args[0])) == (kind, Message)


class Sitting:
    """Begins as Ann's lobby: the people in the order of NAMES, then the computers."""

    def __init__(self, game="pigs", *, people=2, computers=0, seed=0, **options):
        rules = catalog.RULES[game]
        secret = hashlib.sha256(str(seed).encode()).digest()
        self.setup = Setup(
            1, 2, 3, rules, format_of(rules), Preferences({}).options(rules, options), secret, timer_chosen=True
        )
        self.table, self.entries = Table(self.setup), []
        self.do(*map(Join, PEOPLE[:people]), *[AddComputer(ANN, Level.STEADY)] * computers)

    @property
    def empty(self):
        """The table before its first entry, as storage loads it."""
        return Table(self.setup, self.table.players)

    @property
    def state(self):
        return self.table.current

    def do(self, *requests):
        change = carry_out(self.table, len(self.entries), *requests)
        self.table = change.table
        self.entries += change.entries
        return self

    def start(self):
        return self.do(Start(ANN))

    def press(self, verb):
        return self.do(Play(self.table.in_turn.user_id, self.table.version, verb))

    def pick(self, keep):
        return self.do(Pick(self.table.in_turn.user_id, self.table.version, keep))

    def time_up(self):
        return self.do(TimeUp(clock_key(self.table)))

    def leave(self, user_id):
        return self.do(Leave(user_id, confirmed=True))

    def stop(self):
        return self.do(Stop(STRANGER.user_id, moderator=True, confirmed=True))

    def script(self, *moves):
        """Play moves such as "roll:1 23446" whatever the dice say. A lobby is started first, with Ann to play."""
        if self.table.state is None:
            self._write(0, Op.START, "0")
        for move in moves:
            action, _, outcome = move.partition(" ")
            self._write(self.table.seats[self.state.seat], action, outcome)
        return self

    def play_at_random(self, seed=0, *, mishaps=0.0, moves=100_000):
        """`mishaps` is the chance that a person's decision is a timeout, or now and then that someone leaves."""
        chance = random.Random(seed)
        for _ in range(moves):
            if not self.table.live:
                break
            action = chance.choice(self.table.actions)
            if self.table.in_turn.level:
                self.do(ComputerMove(self.table.version, action))
            elif chance.random() >= mishaps:
                (self.pick(action.keep) if action.keep else self).press(action.verb)
            elif chance.random() < 0.2:
                self.leave(chance.choice(self.table.people).user_id)
            else:
                self.time_up()
        return self

    def record(self):
        return record.export(self.empty, self.entries)

    def _write(self, player, action, outcome):
        self.entries.append(Entry(self.table.length, player, Cause.PLAYER, action, outcome, 0))
        self.table = apply(self.table, self.entries[-1])
