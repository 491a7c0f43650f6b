"""Plays the party of thirty that tools/screenshots.py photographs.

The dice secret and the players' choices are seeded, so the same party is played each time.
"""

import hashlib
import random

from bot.games.party import Party, PartyState
from bot.tables.formats import PARTY_FORMAT
from bot.tables.formats.party import Stay
from bot.tables.options import DEFAULT_PACE, Options
from bot.tables.players import Person
from bot.tables.requests import Start, TimeUp, carry_out, clock_key
from bot.tables.seating import Join
from bot.tables.table import Setup, Table

SECRET = hashlib.sha256(b"party 6").digest()
CROWD = (
    *("Ann", "Bob", "Cleo", "Dev", "Esme", "Farid", "Gwen", "Hiro", "Inês", "Jonas", "Kemi", "Luca", "Mei", "Nico"),
    *("Olga", "Pablo", "Quinn", "Rosa", "Sami", "Tariq", "Uma", "Vera", "Wes", "Ximena", "Yuki", "Zoe", "Amara"),
    *("Bruno", "Chen", "Dalia"),
)


def stayers(state: PartyState, chance: random.Random) -> list[int]:
    return [seat for seat in state.round.still_in if state.total > chance.randint(8, 55)]


def worth_showing(state: PartyState) -> str:
    """Name the moment if it makes a good picture, "few" still in or a big "bust", or else return ""."""
    last = state.last_round
    if state.turn > 1 and 2 <= len(state.round.still_in) <= 4:
        return "few"
    return "bust" if state.turn > 1 and not state.total and last and last.busted and last.total >= 25 else ""


def highlights() -> list[Table]:
    """Play the party, and return its table at each moment worth showing and at the end."""
    options = Options(Party.default_target, frozenset(), DEFAULT_PACE)
    setup = Setup(1, 1, 1, Party(), PARTY_FORMAT, options, SECRET, timer_chosen=True)
    joins = (Join(Person(user_id, name)) for user_id, name in enumerate(CROWD, 1))
    table, chance, shown = carry_out(Table(setup), 0, *joins, Start(1)).table, random.Random(0), {}
    while (table := carry_out(table, 0, TimeUp(clock_key(table))).table).live:
        stays = [Stay(seat + 1, table.turn) for seat in stayers(table.party_state, chance)]
        table = carry_out(table, 0, *stays).table
        if (moment := worth_showing(table.party_state)) and moment not in shown:
            shown[moment] = table
    return [*shown.values(), table]
