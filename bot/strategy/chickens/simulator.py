"""The look-ahead and self-play for Pigs and Chickens. Needs and pots are counted in steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from bot.games.chickens import DICE, FINAL_ROUND, HOT_DICE, STEP, ChickensState
from bot.strategy.chickens import final_round, layout, look_ahead
from bot.strategy.chickens.look_ahead import MOST_STEPS, SPAN, Outlook
from bot.strategy.chickens.race import steps_to
from bot.strategy.files import Solution
from bot.strategy.model import Array, Model, ModelInput, log_odds, nearness, pairs
from bot.strategy.self_play import Starts, Turns, passed_on

_GOOD_TURN = 20  # steps
_FINAL_ROUND_STEPS = 30  # with a final round to come, two players' race counts as this many steps longer


@dataclass(frozen=True, eq=False)
class ChickensTurn:
    """The result of one turn's look-ahead."""

    worth: Array  # by [whether the player stays, dice left, turn total - lowest]
    endings: Array  # by [dice on offer, seat in the next turn's order, 1 + turn total - lowest], with a bust at 0
    need: int
    lowest: int

    def chances_after(self, need: int, pot: int, dice: int) -> list[float] | None:
        total = self.need - need
        place = total - self.lowest
        if pot not in (0, total) or (total and not 0 <= place < self.worth.shape[-1]):
            return None
        chances: list[float] = self.endings[dice, :, total and 1 + place].tolist()
        return chances


class ChickensSimulator:
    """Implements Simulator and Searchable for one set of house rules."""

    targets: Sequence[int] = (1000, 2000, 3000, 5000, 10_000, 10_000, 10_000, 20_000)
    sprints = False

    def __init__(self, house: frozenset[str], solution: Solution, fresh: Solution) -> None:
        self._house, self._solution = house, solution
        self._hot_dice, self._final_round = HOT_DICE.key in house, FINAL_ROUND.key in house
        self.name = "-".join(("chickens", *sorted(house))).replace("_", "-")
        self.seats: Sequence[int] = (2, 3, 4, 6, 8) if self._final_round else (3, 4, 6, 8)
        self._horizon = len(fresh)
        self._log_odds = np.pad(log_odds(fresh), (1, 0))  # by [need, the rival's need]
        ahead, behind = self._log_odds[1:, -1], self._log_odds[-1, 1:]
        self._lead, self._first_move = (ahead - behind) / 2, (ahead + behind) / 2

    def need(self, target: int, score: int) -> int:
        return steps_to(target, score)

    def model_input(self, starts: Starts) -> ModelInput:
        if not starts.pot.any():
            return self._model_input(starts.needs, None)
        offers = self._offers(starts.needs, starts.pot)
        return self._model_input(starts.needs, offers[starts.dice, np.arange(len(starts.dice))])

    def start_chances(self, model: Model, needs: Sequence[int], pot: int, dice: int) -> list[float]:
        starts = Starts(np.array(needs)[:, None], np.array([pot]), np.array([dice]))
        chances: list[float] = model.chances(self.model_input(starts))[:, 0].tolist()
        return chances

    def look_ahead(self, model: Model, needs: Array, lowest: int) -> list[ChickensTurn]:
        outlook, endings = self._search(model, needs, np.full(needs.shape[1], lowest), SPAN, quick=False)
        totals = SPAN + MOST_STEPS[DICE]
        worth, endings = outlook.chances(totals), endings[:, :, : 1 + totals].astype(np.float32)
        return [
            ChickensTurn(worth[..., table].copy(), endings[..., table].copy(), need, lowest)
            for table, need in enumerate(needs[0].tolist())
        ]

    def _outlook(self, model: Model, needs: Array, lowest: Array, span: int, *, quick: bool) -> Outlook:
        """Search each table's turn, going on from any of `span` totals that begin at its `lowest`."""
        return self._search(model, needs, lowest, span, quick=quick)[0]

    def _search(self, model: Model, needs: Array, lowest: Array, span: int, *, quick: bool) -> tuple[Outlook, Array]:
        """Return the outlook, and the win chances after each ending by [dice on offer, seat, ending, table]."""
        sets = look_ahead.sets_to_search(self._hot_dice, len(needs) - 1 if self._final_round and not quick else 0)
        totals = lowest + np.arange(-1, look_ahead.width(sets, span))[:, None]
        totals[0] = 0  # a bust is as good as banking nothing
        left = needs[0] - totals
        after = passed_on(needs, np.maximum(left, 1))
        inputs = self._model_input(after, self._offers(after, totals.ravel()))
        endings = model.chances(inputs).reshape(DICE + 1, len(needs), *totals.shape)
        after_bust, staying, there = endings[0, -1, 0], endings[:, -1, 1:], left[1:] <= 0
        if not self._final_round:
            staying[:, there] = 1
        elif (near := there[-1]).any():
            keeping = final_round.keeping(self._hot_dice, -left[1:, near], totals[1:, near], -needs[1:, near])
            staying[..., near] = np.where(there[:, near], keeping, staying[..., near])
        return look_ahead.search(self._hot_dice, staying, after_bust, sets=sets, quick=quick), endings

    def play_turns(self, model: Model, starts: Starts, rng: Generator) -> Turns:
        needs, tables = starts.needs, np.arange(len(starts.pot))
        outlook = self._outlook(model, needs, np.zeros_like(tables), 1, quick=True)
        total, dice, luck = np.zeros_like(tables), np.full(len(tables), DICE), np.zeros(len(tables))
        if len(offered := starts.pot.nonzero()[0]):
            continuing = self._outlook(model, needs[:, offered], starts.pot[offered], 1, quick=True)
            worth = continuing.rolling[starts.dice[offered], 0, np.arange(len(offered))]
            takes = worth > outlook.rolling[DICE, 0, offered]
            taking = offered[takes]
            total[taking], dice[taking] = starts.pot[taking], starts.dice[taking]
            for part, continued in zip(outlook, continuing, strict=True):
                part[..., taking] = continued[..., takes]
        while True:
            gained, dice[tables], rolls_on, lucky = look_ahead.play_set(self._hot_dice, outlook, dice[tables], rng)
            total[tables] = np.where(gained, total[tables] + gained, 0)
            luck[tables] += lucky
            if not len(tables := tables[rolls_on]):
                break
            outlook = self._outlook(model, needs[:, tables], total[tables], 1, quick=True)
        after = Starts(passed_on(needs, (needs[0] - total)[None]), total * (dice > 0), dice)
        arrived = np.flatnonzero(after.needs[-1] <= 0).tolist()
        return Turns(after, luck, {table: self._results(after.only(table)) for table in arrived})

    def _results(self, after: Starts) -> Array:
        """Return each seat's win chance once the last seat has banked the target."""
        last = len(after.needs) - 1
        if not self._final_round:
            return np.array([0] * last + [1])
        state = ChickensState(
            target=int(after.needs.max()) * STEP,
            house=self._house,
            scores=tuple(((after.needs.max() - after.needs) * STEP).tolist()),
            seat=0,
            pot=int(after.pot) * STEP,
            pot_dice=int(after.dice),
            last_turns=tuple(range(last)),
        )
        return np.array(final_round.start_chances(state))

    def _model_input(self, needs: Array, offer: Array | None) -> ModelInput:
        earlier, later = pairs(len(needs))
        race = needs + _FINAL_ROUND_STEPS * self._final_round
        return ModelInput(self._duels(race[earlier], race[later]), nearness(needs, _GOOD_TURN), offer)

    def _duels(self, need: Array, rival_need: Array) -> Array:
        """Return the log odds that a player about to throw beats one rival.

        A race beyond the solution is scaled down as in `Race`, but smoothly, so that every step gained counts.
        """
        horizon, far = self._horizon, np.maximum(need, rival_need)
        duels: Array = self._log_odds.take(need * (horizon + 1) + rival_need, mode="clip")
        if (long := far > horizon).any():
            need, rival_need, far = need[long], rival_need[long], far[long]
            stretch = np.sqrt(far / horizon)
            near, known = horizon * (np.minimum(need, rival_need) / far) ** stretch, np.arange(1, horizon + 1)
            lead = np.sign(rival_need - need) * np.interp(near, known, self._lead)
            duels[long] = lead + np.interp(near, known, self._first_move) / stretch
        return duels

    def _offers(self, needs: Array, pot: Array) -> Array:
        """Return what a pot adds to the first seat's log odds against the best rival, indexed by [dice, table]."""
        horizon, longer = self._horizon, _FINAL_ROUND_STEPS * self._final_round
        whole_need, whole_rival = needs[0] + longer, needs[1:].min(axis=0) + longer
        need, rival = np.minimum(whole_need, horizon), np.minimum(whole_rival, horizon)
        pot = np.minimum(np.minimum(pot, need - 1), np.maximum(horizon // 2, need - (whole_need - pot)))
        continuing = _stored_log_odds().take(self._solution[rival - 1, layout.row(need, pot)].T)
        shrink = np.sqrt(horizon / np.maximum(np.maximum(whole_need, whole_rival), horizon)) * (pot > 0)
        offers = np.zeros((DICE + 1, len(pot)), np.float32)
        offers[1:] = np.maximum(continuing - self._log_odds[need, rival], 0) * shrink
        return offers


@cache
def _stored_log_odds() -> Array:
    """Return the log odds that each of the solution's 16-bit codes stands for."""
    return log_odds(layout.decode(np.arange(np.iinfo(layout.DTYPE).max + 1)))
