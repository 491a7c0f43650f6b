"""Estimates for the last turns under `final_round`, where a score wins only if nobody passes it."""

from functools import cache

import numpy as np

from bot.games.chickens import DICE, HOT_DICE, STEP, ChickensState
from bot.strategy import many_seats
from bot.strategy.chickens.race import steps_to
from bot.strategy.chickens.throws import throws
from bot.strategy.files import Solution

_LONGEST_CHASE = 300  # any longer is as good as hopeless
_STEPS_AHEAD = 44  # more than any turn gains without hot dice
_ROLLS_AHEAD = 4  # few turns last longer, and a decision has 2 ms
_USUAL_OVERSHOOT = 10
_CHASERS_OVERSHOOT = 3
_TOPS = 80
_HIGHER = np.triu(np.ones((_TOPS, _TOPS)), 1)  # at [the best score, a goal]
_OVERSHOT = np.minimum(np.arange(_TOPS) + _CHASERS_OVERSHOOT, _TOPS - 1)
_TINY = 1e-12  # so that a hopeless chase still has a goal above the best score


@cache
def chase_chances(hot_dice: bool) -> Solution:
    """The chance, at [steps, dice], that one turn which tries for nothing else gains so many steps."""
    throw = throws(hot_dice)
    chances = np.zeros((_LONGEST_CHASE + 1, DICE + 1))
    chances[0] = 1
    for steps in range(1, _LONGEST_CHASE):
        after_keep = chances[np.maximum(steps - throw.steps, 0), throw.dice_left, None]
        chances[steps] = throw.roll(after_keep, 0)[:, 0]
    return chances


def standings(state: ChickensState) -> many_seats.Chances:
    """At the start of a last turn. Each chaser aims for the score that is likeliest to be both reached and kept."""
    chase = chase_chances(HOT_DICE.key in state.house)
    leader = _leader(state)
    tops = state.scores[leader] // STEP + np.arange(_TOPS)  # what the best score may come to

    plans, surviving = [], np.ones(_TOPS)
    for seat in reversed([seat for seat in _yet_to_play(state) if seat != leader]):
        gaps = tops - state.scores[seat] // STEP
        reaching = chase[gaps.clip(0, _LONGEST_CHASE), DICE]
        if seat == state.seat and state.pot:
            reaching = np.maximum(reaching, chase[(gaps - state.pot // STEP).clip(1, _LONGEST_CHASE), state.pot_dice])
        goals = (_HIGHER * (reaching * surviving[_OVERSHOT] + _TINY)).argmax(axis=1)
        passing = np.where(_HIGHER.any(axis=1), reaching[goals], 0)
        plans.append((seat, _OVERSHOT[goals], passing))
        surviving = surviving * (1 - passing)

    leading = {leader: np.eye(_TOPS)[0]}  # each seat's chance to lead, by the best score
    for seat, landings, passing in reversed(plans):
        taken = np.bincount(landings, sum(leading.values()) * passing, _TOPS).astype(float)
        leading = {ahead: chances * (1 - passing) for ahead, chances in leading.items()} | {seat: taken}
    return many_seats.normalised(state, {seat: float(chances.sum()) for seat, chances in leading.items()})


class LastTurn:
    """The rest of a turn that ends the race or comes after its end, searched a few rolls ahead.

    `race_after_bust` is for the first kind: the chance to reach the target first if this turn is lost.
    """

    def __init__(self, state: ChickensState, race_after_bust: float | None = None) -> None:
        self._state = state
        self._lowest = state.total // STEP
        self._highest = self._lowest + state.pot // STEP + _STEPS_AHEAD
        self._chase = chase_chances(HOT_DICE.key in state.house)
        banked, totals = state.scores[state.seat] // STEP, np.arange(self._lowest, self._highest + 1)
        self._staying = self._holding(banked + totals, totals)
        if race_after_bust is None:
            after_bust = self._unbeaten(banked)
        else:
            after_bust = race_after_bust * self._unbeaten(state.target // STEP + _USUAL_OVERSHOOT)
            self._staying[:, (banked + totals) * STEP < state.target] = after_bust
        # A chase can be longer than the search sees, so the search starts from aiming just past the leader.
        goal = max(many_seats.best_rival_score(state) // STEP + 1, 0 if state.last_turns else steps_to(state.target, 0))
        arriving = self._chase[(goal - banked - totals).clip(1, _LONGEST_CHASE)].T
        self._rolling = self._search(after_bust + arriving * (self._unbeaten(goal) - after_bust), after_bust)

    def roll(self, total: int, dice: int) -> float:
        return min(float(self._rolling[dice, total - self._lowest]), 1)

    def stay(self, total: int, dice: int) -> float:
        return float(self._staying[dice, total - self._lowest])

    def _unbeaten(self, score: int) -> float:
        return float(self._holding(np.array([score]), np.array([0]))[0, 0])

    def _holding(self, scores: Solution, pots: Solution) -> Solution:
        """The chance that a banked score wins, at [dice passed on, score]."""
        state = self._state
        chasers = _yet_to_play(state)[1:]
        holding = np.ones((DICE + 1, len(scores)))
        for seat in state.playing:
            gaps = scores + 1 - state.scores[seat] // STEP
            if seat in chasers:
                passing = self._chase[gaps.clip(0, _LONGEST_CHASE), DICE]
                if seat == chasers[0]:
                    passing = np.maximum(passing, self._chase[(gaps - pots).clip(1, _LONGEST_CHASE)].T)
                holding *= 1 - passing
            elif seat != state.seat:
                holding *= gaps > 1  # a tie goes to whoever banked first
        return holding

    def _search(self, rolling: Solution, after_bust: float) -> Solution:
        throw = throws(HOT_DICE.key in self._state.house)
        width = self._staying.shape[1]
        reached = np.minimum(throw.steps[:, None] + np.arange(width), width - 1)
        cells = throw.dice_left[:, None] * width + reached
        holding = self._staying.copy()
        for _ in range(_ROLLS_AHEAD):
            np.maximum(self._staying[1:], rolling[1:], out=holding[1:])
            rolling = throw.roll(holding.take(cells), after_bust)
        return rolling


def _yet_to_play(state: ChickensState) -> list[int]:
    return [seat for seat in many_seats.turn_order(state) if state.last_turns is None or seat in state.last_turns]


def _leader(state: ChickensState) -> int:
    by_priority = (seat for seat in (*state.bank_order, *state.playing) if seat not in state.out)
    return max(by_priority, key=state.scores.__getitem__)
