"""A pure party with its log."""

import hashlib
import random
from contextlib import suppress

from bot.games.party import Party
from bot.tables.entries import Cause, Entry
from bot.tables.formats import PARTY_FORMAT
from bot.tables.formats.party import Attend, Stay
from bot.tables.log import apply
from bot.tables.options import DEFAULT_PACE, Options
from bot.tables.players import Person
from bot.tables.refusals import Refusal
from bot.tables.seating import Join
from bot.tables.table import Setup, Table
from tests.support.sitting import ANN, PEOPLE, Sitting

ONE, FIVE, TWENTY, SIXTY, PIG_OUT = "dot+dot", "dot+trotter", "trotter+trotter", "jowler+jowler", "dot+plain"


def guest(number):
    """Ann and her friends first."""
    return PEOPLE[number] if number < len(PEOPLE) else Person(ANN + 1000 + number, f"Guest {number}")


class Gathering(Sitting):
    def __init__(self, people=3, *, seed=0, target=100, names=()):
        secret = hashlib.sha256(str(seed).encode()).digest()
        self.setup = Setup(
            1, 2, 3, Party(), PARTY_FORMAT, Options(target, frozenset(), DEFAULT_PACE), secret, timer_chosen=True
        )
        self.table, self.entries = Table(self.setup), []
        guests = [guest(number)._replace(name=name) for number, name in enumerate(names)] or map(guest, range(people))
        self.do(*map(Join, guests))

    def stay(self, *seats):
        return self.do(*(Stay(self.table.player_at(seat).user_id, self.table.turn) for seat in seats))

    def script(self, *moves):
        """A number is a seat that stays, and a text is a throw, whatever the dice say. A lobby is started first."""
        if self.table.state is None:
            self.start()
        for move in moves:
            if isinstance(move, int):
                self.stay(move)
            else:
                self.entries.append(Entry(self.table.length, None, Cause.SYSTEM, "roll", move, 0))
                self.table = apply(self.table, self.entries[-1])
        return self

    def moments(self, seed=0, *, mishaps=0.0):
        """The table after each throw and each batch of presses. `mishaps` is the chance of a coming or a going."""
        chance = random.Random(seed)
        while self.table.live:
            yield self.time_up().table
            with suppress(Refusal):
                if chance.random() < mishaps:
                    self.do(Join(guest(len(self.table.players))))
                if chance.random() < mishaps / 2:
                    self.leave(chance.choice(self.table.people).user_id)
                if chance.random() < 0.2:
                    self.do(Attend(ANN))
                self.stay(*(seat for seat in self.state.round.still_in if chance.random() < self.state.total / 50))
            yield self.table

    def play_at_random(self, seed=0, *, mishaps=0.0):
        list(self.moments(seed, mishaps=mishaps))
        return self
