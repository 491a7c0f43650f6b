"""What there is to draw: every game, and tables at every stage. Each is made once, and drawn in every language."""

import random
from dataclasses import replace
from functools import cache, reduce
from itertools import accumulate, combinations
from unittest.mock import patch

from bot import catalog
from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.strategy.cache import SolutionCache
from bot.tables.log import apply
from bot.tables.options import TIMERS
from bot.tables.players import Level, Person
from bot.tables.seating import Abandon, AddComputer, AnswerChallenge, Forget, Invite, Join, Stop
from bot.tables.table import DIRECT, NO_SERVER, Invitation, Phase, StopReason
from bot.ui.art import pictures
from bot.ui.kit.emojis import Gallery, emoji_name
from tests.screens.coins import Coins, CoinsPresenter
from tests.support.sitting import ANN, Sitting
from tests.support.variants import short_target

LONGEST_ID = 2**63 - 1
# As long as Discord allows, and each awkward in its own way: escaping doubles some, and others are blank or wide.
# None has a Latin letter, which the pseudo-language would take for English.
NAMES = (
    "*_" * 16,
    "<:" * 16,
    "@όλοι <@1> ://λ.ξ/[ψ](ω) # ~~θ~~",
    "🐷" * 32,
    "محمد عبد الرحمن بن خالد الهاشمي",
    "ω\u0301\u0302\u0303" * 8,
    "\u3164" * 32,
    "{ } %% " + "`|" * 12,
)
PEOPLE = tuple(Person(LONGEST_ID - number, name) for number, name in enumerate(NAMES))


class Guesswork:
    """Stands in for any game's strategy, since solving every house rule takes minutes and screens only show it."""

    def __init__(self, rules):
        self.rules = rules

    def exact(self, state):
        return len(state.playing) <= 2

    def chances(self, state):
        still_in = state.playing if state.winner is None else (state.winner,)
        weights = [(state.target / 10 + score) * (seat in still_in) for seat, score in enumerate(state.scores)]
        return tuple(weight / sum(weights) for weight in weights)

    def choose(self, state, level):
        return self.rules.actions(state)[-1]

    def values(self, state):
        chance = self.chances(state)[state.seat]
        return {action: chance * 0.9**rank for rank, action in enumerate(self.rules.actions(state))}


def _games():
    with patch.object(catalog, "_CATALOG", (*catalog._CATALOG, (Coins(), lambda _cache: None, CoinsPresenter()))):
        games = catalog.games(SolutionCache(None, build=False))
    return games.map(lambda game: game._replace(strategy=Guesswork(game.rules)))


GAMES = _games()


def houses(game):
    """Every combination of the game's house rules."""
    keys = [rule.key for rule in game.rules.house_rules]
    return [frozenset(on) for count in range(len(keys) + 1) for on in combinations(keys, count)]


@cache
def galleries():
    """Before the pictures are uploaded, and after, when each takes some 40 characters."""
    full = Gallery()
    for stem in pictures():
        full.emojis[stem] = f"<:{emoji_name(stem)}:{LONGEST_ID}>"
        full.urls[stem] = f"https://cdn.discordapp.com/emojis/{LONGEST_ID}.png"
    return Gallery(), full


@cache
def sittings(key):
    """Games that have ended, in every way, under every combination of house rules."""
    game, seeds = GAMES[key], random.Random(0)

    def lobby(house, people, levels=(), setup=None, **options):
        switches = {rule.key: rule.key in house for rule in game.rules.house_rules}
        options = {"target": short_target(game.rules), **switches, **options}
        with patch.object(catalog, "RULES", {key: game.rules}):
            sitting = Sitting(key, people=0, seed=seeds.random(), **options)
        sitting.setup = replace(sitting.setup, **setup or {})
        sitting.table = sitting.empty
        seated = [Person(ANN, NAMES[0]), *PEOPLE[1:people]]
        return sitting.do(*map(Join, seated), *(AddComputer(ANN, level) for level in levels))

    made = []
    for house in houses(game):
        made += [
            lobby(house, MIN_SEATS).start().play_at_random(),
            lobby(house, MAX_SEATS, coach=True).start().play_at_random(mishaps=0.1),
        ]
    longest = {"target": game.rules.targets[-1], "timer": TIMERS[-1] - 1}
    direct, untimed = {"guild_id": NO_SERVER}, {"timer_chosen": False}
    challenge, moderator = Invite(PEOPLE[1], Invitation.CHALLENGE), PEOPLE[2]
    called_back = [Invite(person, Invitation.REMATCH) for person in PEOPLE[1:]]
    return [
        *made,
        lobby(house, 1, [Level.STEADY], direct, coach=True).start().play_at_random(),
        lobby(house, 1, setup=direct).do(challenge, AnswerChallenge(PEOPLE[1], accept=True)).leave(ANN),
        lobby(house, 1).do(challenge, AnswerChallenge(PEOPLE[1], accept=False)),
        lobby(house, 1).do(challenge).time_up(),
        lobby(house, 1).do(*called_back).time_up(),
        lobby(house, 1, [Level.STEADY], untimed).script().time_up(),
        lobby(house, 1, [Level.STEADY] * 2).script().leave(ANN),
        reduce(Sitting.leave, (person.user_id for person in PEOPLE[1:]), lobby(house, MAX_SEATS).start()),
        lobby(house, MIN_SEATS).start().do(Stop(moderator.user_id, True, confirmed=True, name=moderator.name)),
        *(lobby(house, MIN_SEATS).start().do(Abandon(reason)) for reason in StopReason),
        lobby(house, 1, [Level.PERFECT], coach=True).start().play_at_random(),
        lobby(house, 1, [*Level, *Level]).start().leave(ANN),
        lobby(house, MIN_SEATS).start().time_up().time_up().time_up(),
        lobby(house, MIN_SEATS).start().play_at_random(1).do(Forget(ANN)),
        lobby(house, MAX_SEATS, **longest).start().play_at_random(moves=30).stop(),
        lobby(house, MIN_SEATS).start().stop(),
        lobby(house, MAX_SEATS).time_up(),
        lobby(house, 1).leave(ANN),
    ]


def finished(game):
    return [sitting for sitting in sittings(game.key) if sitting.table.phase is Phase.FINISHED]


@cache
def tables_of(sitting):
    """After each entry of its log."""
    return list(accumulate(sitting.entries, apply, initial=sitting.empty))[1:]


@cache
def stages(key):
    """Of all the tables that those games passed through, one of each look."""
    found = {}
    for sitting in sittings(key):
        for table in tables_of(sitting):
            for look in _looks(table):
                found.setdefault(look, table)
    return list({id(table): table for table in found.values()}.values())


def _looks(table):
    """A table is worth drawing if it is the first to have any one of these."""
    yield table.phase, table.options, len(table.seats), table.turn > len(table.seats)
    yield table.phase, table.venue is DIRECT, table.timed, table.invitation, len(table.awaited) > 1, table.stop
    if state := table.state:
        crowded = len(table.seats) == MAX_SEATS
        yield table.phase, crowded, *((event.kind, bool(event.points)) for event in table.headline)
        yield (
            table.phase,
            table.in_turn.level,
            table.venue is DIRECT,
            table.timed,
            bool(state.out),
            state.seat in table.warned,
        )
        yield table.phase, table.players, max(state.scores) >= state.target
        yield state.house, frozenset(action.verb for action in table.actions), bool(table.picked)
        yield "options", len(table.actions)
        yield from (table.rules.kind_of(event.outcome) for event in table.headline if event.outcome)
        yield from (event.kind for event in table.recent)
