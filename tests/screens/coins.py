"""A third game, with no house rules, which shows that the screens take any game of the catalog."""

from dataclasses import replace
from types import MappingProxyType

from bot.games.rules import ROLL, STAY, Event, Happened, State
from bot.ui.presenters.protocol import Section, ShownThrow

ODDS = {"heads": 0.5, "tails": 0.5}


class Coins:
    """Heads adds a point to the turn total, and tails loses it. Banking the target wins."""

    key = "coins"
    version = 1
    default_target = 4
    targets = (4, 8)
    house_rules = ()

    def start(self, target, house, seats, first):
        return State(target=target, house=house, scores=(0,) * seats, seat=first)

    def actions(self, state):
        if state.winner is not None:
            return ()
        return (ROLL, STAY) if state.total else (ROLL,)

    def draw(self, state, action, dice):
        return tuple(ODDS)[dice.below(2)]

    def apply(self, state, action, outcome):
        if outcome == "heads":
            return replace(state, total=state.total + 1), (Event(Happened.SCORED, state.seat, 1, outcome),)
        if outcome == "tails":
            return self.skip(state), (Event(Happened.BUSTED, state.seat, state.total, outcome),)
        banked = replace(state, scores=state.scores_with(state.scores[state.seat] + state.total), total=0)
        after = replace(banked, winner=state.seat) if max(banked.scores) >= state.target else self.skip(banked)
        return after, (Event(Happened.BANKED, state.seat, state.total),)

    def skip(self, state):
        return replace(state, seat=state.next_seat, total=0, turn=state.turn + 1)

    def remove(self, state, seat):
        state = replace(state, out=(*state.out, seat))
        state = self.skip(state) if seat == state.seat else state
        return replace(state, winner=state.seat, total=0) if len(state.playing) == 1 else state

    def bust_chance(self, state, action):
        return ODDS["tails"]

    def odds(self, state, action):
        return ODDS

    def kind_of(self, outcome):
        return outcome

    def rarity(self, outcome):
        return ODDS[outcome]


class CoinsPresenter:
    """In signs and numbers, since no catalogue has its words."""

    title = "🙂🙃"
    icon = "🪙"
    pitch = "🙂 +1, 🙃 0"
    colour = 0xC0C0C0
    mascot = "trophy"
    corner_picture = False
    keeps_dice = False
    kinds = MappingProxyType({"heads": "🙂", "tails": "🙃"})
    odds_note = "50:50"

    def show_throw(self, event, keep, emojis):
        return ShownThrow(self.kinds[event.outcome], None)

    def name_throw(self, outcome):
        return self.kinds[outcome]

    def worth(self, event, keep):
        return event.points

    def tell_score(self, event, keep, who):
        return f"{who} +{event.points}"

    def tell_bust(self, event, who):
        return f"{who} −{event.points}"

    def rare_throw(self, outcome, odds):
        return f"{self.kinds[outcome]} ({odds})"

    def total(self, state, keep):
        return state.total

    def label(self, state, action):
        return "🪙" if action.throws else "💰"

    choice = label

    def keep_label(self, state, keep):
        return ""

    def tell_played(self, state, action, scores):
        return f"{self.label(state, action)} {scores}"

    def card(self, house, emojis):
        return [Section(self.icon, self.pitch)]

    def details(self, house, emojis):
        return []
