"""Tournaments at any moment, and their screens, without the bot."""

from itertools import count
from random import Random

from bot.tables.options import Options
from bot.tables.players import Person
from bot.tables.requests import TimeUp, carry_out, clock_key
from bot.tables.results import Update
from bot.tables.seating import Abandon, Invite, Join, Leave
from bot.tables.table import Invitation, Setup, Table
from bot.tables.tournament import Decision, Tournament
from bot.ui.scorepad.drawing import draw_scorepad

NAMES = "Ann Bob Cleo Dev Eve Finn Gus Hana Ivo Jo Kit Lena Max Nia Otto Pia".split()  # noqa: SIM905
NAMES += [f"{name} {initial}" for initial in "BCD" for name in NAMES]
CLOSES_AT = 1_800_000_000
new_id = count(1).__next__


def signed_up(size, names=NAMES, best_of=1, **fields):
    tournament = Tournament(1, 1, 1, "pigs", Options(100, frozenset({"piggyback"})), best_of, "en", CLOSES_AT, **fields)
    for number in range(size):
        tournament = tournament.joined(Person(number + 1, names[number % len(names)]))
    return tournament


def moments(tournament):
    """The tournament as it starts, and after each match. Any open match may be the next to end."""
    random = Random(len(tournament.entrants))
    tournament = tournament.started({}, random).advanced(new_id)
    while tournament.live:
        for number in tournament.undecided:
            tournament = tournament.with_thread(number, 10**18 + number)
        yield tournament
        number = random.choice(list(tournament.undecided)[:6])
        winner = random.choice(tournament.bracket.sides(number))
        tournament = tournament.with_match(number, winner=winner, decision=Decision.PLAYED).advanced(new_id)
    yield tournament


def scorepads(tournament, games, gallery):
    """Those of its first match: waiting, half ready, playing, won, timed out, called off and stopped."""
    number, rules = next(iter(tournament.undecided)), games[tournament.kind].rules
    one, other = (Person(*tournament.by_seed[seed][:2]) for seed in tournament.bracket.players(number))
    setup = Setup(1, 1, 1, rules, tournament.format_of(number), tournament.options, bytes(32), timer_chosen=True)
    lobby = carry_out(Table(setup), 0, *(Invite(person, Invitation.REMATCH) for person in (one, other))).table
    both = (Join(one), Join(other))
    ways = [(), both[:1], both, (*both, Leave(one.user_id, confirmed=True))]
    for requests in [*ways, (TimeUp(clock_key(lobby)),), (Abandon(),), (*both, Abandon())]:
        update = Update(carry_out(lobby, 0, *requests).table, CLOSES_AT, None, False, {})
        yield draw_scorepad(games, gallery, update)
