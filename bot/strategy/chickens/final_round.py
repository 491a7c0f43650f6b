"""Estimates win chances in the final round, where a score wins only if nobody passes it.

A chaser is a player who has yet to take their last turn. Each aims for the score that they are likeliest both to
reach and to win with.
"""

from functools import cache

import numpy as np

from bot.games.chickens import DICE, HOT_DICE, STEP, ChickensState
from bot.strategy import many_seats
from bot.strategy.chickens import look_ahead
from bot.strategy.chickens.race import steps_to
from bot.strategy.chickens.throws import throws
from bot.strategy.files import Solution
from bot.strategy.model import Array

_LONGEST_CHASE = 300  # steps; any longer is as good as hopeless
_OVERSHOOT = 3  # steps by which a chaser usually passes a goal
_TOPS = 80  # how many steps above the best score are modelled


@cache
def chase_chances(hot_dice: bool) -> Solution:
    """Return the best chance of gaining at least so many steps in one turn, indexed by [steps, dice]."""
    throw = throws(hot_dice)
    chances = np.zeros((_LONGEST_CHASE + 1, DICE + 1))
    chances[0] = 1
    for steps in range(1, _LONGEST_CHASE):
        after_keep = chances[np.maximum(steps - throw.steps, 0), throw.dice_left, None]
        chances[steps] = throw.roll(after_keep, 0)[:, 0]
    return chances


def start_chances(state: ChickensState) -> many_seats.Chances:
    """Return each seat's win chance at the start of a turn in the final round."""
    chase = chase_chances(HOT_DICE.key in state.house)
    leader = _leader(state)
    tops = state.scores[leader] // STEP + np.arange(_TOPS)[:, None]  # what the best score may come to

    plans, surviving = [], np.ones(tops.shape)
    for seat in reversed([seat for seat in _yet_to_play(state) if seat != leader]):
        gaps = tops + 1 - state.scores[seat] // STEP
        reaching = chase[:, DICE].take(gaps, mode="clip")
        if seat == state.seat and state.pot:
            with_pot = chase[:, state.pot_dice].take(np.maximum(gaps - state.pot // STEP, 1), mode="clip")
            reaching = np.maximum(reaching, with_pot)
        aims = _aims(reaching, surviving)[:, 0]
        plans.append((seat, np.minimum(aims + 1 + _OVERSHOOT, _TOPS - 1), reaching[aims, 0]))
        surviving = surviving * (1 - reaching[aims])

    leading = {leader: np.eye(1, _TOPS)[0]}  # each seat's chance to lead, by the best score
    for seat, landings, passing in reversed(plans):
        taken = np.bincount(landings, sum(leading.values()) * passing, _TOPS).astype(float)
        leading = {ahead: chances * (1 - passing) for ahead, chances in leading.items()} | {seat: taken}
    return many_seats.normalised(state, {seat: float(chances.sum()) for seat, chances in leading.items()})


def keeping(hot_dice: bool, scores: Array, pots: Array, chasers: Array) -> Array:
    """Return the chance that nobody passes a newly banked best score, indexed by [dice passed on, score, table].

    `scores` rise one step at a time, each with its pot. `chasers` are the scores of those yet to play, in order.
    """
    chase, count = chase_chances(hot_dice), len(scores)
    tops, tables = scores[0] + np.arange(count + _TOPS // 2)[:, None], np.arange(scores.shape[1])
    surviving, kept = np.ones(tops.shape), np.ones((DICE + 1, *scores.shape))
    for place in reversed(range(len(chasers))):
        gaps = tops + 1 - chasers[place]
        gaps = gaps[_aims(chase[:, DICE].take(gaps, mode="clip"), surviving), tables]
        passing = chase[:, DICE].take(gaps, mode="clip")
        if place == 0:
            with_pot = chase.T.take(np.maximum(gaps[:count] - pots, 1), axis=1, mode="clip")
            kept = surviving[:count] * (1 - np.maximum(passing[:count], with_pot))
        surviving *= 1 - passing
    return kept.clip(0, 1)


class LastTurn:
    """The look-ahead for a turn in the final round, covering SPAN totals from the state's total or pot.

    For a turn that may begin the final round, pass `race_after_bust`: the player's chance of still reaching the target
    first after a bust.
    """

    def __init__(self, state: ChickensState, race_after_bust: float | None = None) -> None:
        hot_dice, banked = HOT_DICE.key in state.house, state.scores[state.seat] // STEP
        chasers = np.array([state.scores[seat] // STEP for seat in _yet_to_play(state)[1:]], int)[:, None]
        self._lowest = state.total // STEP
        sets = look_ahead.sets_to_search(hot_dice, len(chasers))
        totals = self._lowest + np.arange(look_ahead.width(sets, look_ahead.SPAN + state.pot // STEP))[:, None]
        goal = many_seats.best_rival_score(state) // STEP + 1 - banked  # a tie goes to whoever banked first
        if race_after_bust is not None:
            goal = steps_to(state.target, state.scores[state.seat])
        enough = totals + max(goal - self._lowest, 0)
        kept = keeping(hot_dice, banked + enough, enough, chasers)[:, np.maximum(totals[:, 0] - enough.item(0), 0)]
        after_bust = (race_after_bust or 0) * kept[0, 0]
        if race_after_bust is None and _leader(state) == state.seat:  # the one who began the round has left
            after_bust = keeping(hot_dice, np.array([[banked]]), np.zeros((1, 1), int), chasers)[0, 0]
        # A chase with hot dice can be longer than the search sees, so first assume an aim just past the leader.
        arriving = chase_chances(hot_dice)[:, DICE].take(np.maximum(goal - totals, 1), mode="clip")
        guess = after_bust + arriving * (kept[0] - after_bust)
        staying = np.where(totals >= goal, kept, after_bust * (race_after_bust is not None))
        outlook = look_ahead.search(hot_dice, staying, after_bust, guess, sets=sets)
        self._chances = outlook.chances(len(totals))[..., 0]

    def roll(self, total: int, dice: int) -> float:
        """Return the win chance of rolling these dice with this turn total."""
        return float(self._chances[0, dice, total - self._lowest])

    def stay(self, total: int, dice: int) -> float:
        """Return the win chance of staying on this turn total with these dice left."""
        return float(self._chances[1, dice, total - self._lowest])


def _aims(reaching: Array, surviving: Array) -> Array:
    """Choose the score that a chaser should try to pass, which is the best score or a higher one.

    The arguments and the result are indexed by [best score, table].
    """
    tops = np.arange(len(reaching))
    worth = (reaching * surviving.take(tops + 1 + _OVERSHOOT, axis=0, mode="clip"))[::-1]
    unbettered = np.where(worth == np.maximum.accumulate(worth), tops[::-1, None], len(tops))
    return np.minimum.accumulate(unbettered)[::-1]


def _yet_to_play(state: ChickensState) -> list[int]:
    return [seat for seat in many_seats.turn_order(state) if state.last_turns is None or seat in state.last_turns]


def _leader(state: ChickensState) -> int:
    """Return the seat with the highest score. A tie goes to whoever banked first."""
    by_priority = (seat for seat in (*state.bank_order, *state.playing) if seat not in state.out)
    return max(by_priority, key=state.scores.__getitem__)
