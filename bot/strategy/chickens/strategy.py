"""Win chances and computer players for Pigs and Chickens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from bot.games.chickens import DICE, FINAL_ROUND, HOT_DICE, STEP, Chickens, ChickensState, dice_left, points
from bot.games.rules import CONTINUE, Action, Rules
from bot.strategy import many_seats
from bot.strategy.advice import Advice, Position
from bot.strategy.base import SolvedStrategy
from bot.strategy.cache import SolutionCache
from bot.strategy.chickens import final_round, heuristics, look_ahead, positions, solver
from bot.strategy.chickens.look_ahead import SPAN
from bot.strategy.chickens.race import Race, opening_chance, steps_to
from bot.strategy.chickens.simulator import ChickensSimulator
from bot.strategy.files import Recipe, Solution
from bot.strategy.turn_cache import Needs

_LAST_TURNS_CACHED = 256

_Worth = Callable[[int, int], float]  # the win chance, given a turn total and the dice left


class ChickensStrategy(SolvedStrategy[ChickensState]):
    rules: Rules[ChickensState] = Chickens()
    turns_cached = 1024  # 12 to 24 kilobytes each

    def __init__(self, cache: SolutionCache) -> None:
        super().__init__(cache)
        self._simulators: dict[frozenset[str], ChickensSimulator] = {}
        self._last_start = lru_cache(_LAST_TURNS_CACHED)(final_round.start_chances)
        self._last_turn = lru_cache(_LAST_TURNS_CACHED)(final_round.LastTurn)
        for hot_dice in (False, True):  # fill the caches now, so that no move has to wait for it
            final_round.chase_chances(hot_dice)
            look_ahead.prepare(hot_dice)
        for dice in range(1, DICE + 1):
            self.rules.rarity("1" * dice)

    @property
    def shipped(self) -> Sequence[Recipe]:
        return [solver.fresh_recipe(hot_dice) for hot_dice in (False, True)]

    def exact(self, state: ChickensState) -> bool:
        playing = state.playing
        if len(playing) > 2 or FINAL_ROUND.key in state.house:
            return False
        return all(steps_to(state.target, state.scores[seat]) <= solver.HORIZON for seat in playing)

    def check(self, position: Position) -> None:
        """Raise ImpossiblePosition if no game can reach this position."""
        positions.check(position)

    def advise(self, position: Position) -> Advice | None:
        if (solution := self.fetch(position.target, position.house).solution) is None:
            return None
        state, dice = positions.state_at(position), positions.dice_in_hand(position)
        roll, stay = self._outlook(solution, state, position.pot or position.turn)
        if position.pot:
            options = {"continue": roll(position.pot // STEP, dice), "fresh": self._fresh(solution, state)}
        else:
            options = {"roll": roll(position.turn // STEP, dice)} if dice else {}
            if position.turn:
                options["stay"] = stay(position.turn // STEP, dice)
        return Advice(options, self.exact(state))

    def variant(self, target: int, house: frozenset[str]) -> ChickensSimulator:
        if house not in self._simulators:
            solution = self.fetch(target, house).solution
            fresh = self._cache.fetch(solver.fresh_recipe(HOT_DICE.key in house)).solution
            assert solution is not None
            assert fresh is not None
            self._simulators[house] = ChickensSimulator(house, solution, fresh)
        return self._simulators[house]

    def _recipe(self, target: int, house: frozenset[str]) -> Recipe:
        return solver.recipe(HOT_DICE.key in house)

    def _start_chances(self, solution: Solution, state: ChickensState) -> many_seats.Chances:
        if state.last_turns is not None:
            return self._last_start(replace(state, total=0, roll=""))
        if _is_plain_two_player(state):
            first = opening_chance(solution, *_needs(state))
            return many_seats.by_seat(state, (first, 1 - first))
        offer = (state.pot // STEP, state.pot_dice) if state.pot else (0, 0)
        simulator = self.variant(state.target, state.house)
        return many_seats.by_seat(state, self._turn_cache.start_chances(simulator, _needs(state), *offer))

    def _shown_at_turn_start(self, solution: Solution, state: ChickensState) -> many_seats.Chances:
        start_chances = self._start_chances(solution, state)
        if FINAL_ROUND.key not in state.house:
            return start_chances
        # The model is rougher with a final round. If it underrates the current player, the look-ahead, which ends in
        # the next player's turn, overrates them by one rival's share of that error. This weighted mean cancels both.
        ahead = max(self._values(solution, state).values())
        return many_seats.with_chance(
            state, start_chances, ahead + (start_chances[state.seat] - ahead) / len(state.playing)
        )

    def _look_ahead_key(self, state: ChickensState) -> tuple[ChickensSimulator, Needs] | None:
        if _is_plain_two_player(state) or state.last_turns is not None:
            return None
        return self.variant(state.target, state.house), _needs(state)

    def _start_chances_suffice(self, state: ChickensState) -> bool:
        return not (state.roll or state.last_turns or (state.pot and _is_plain_two_player(state)))

    def _values(self, solution: Solution, state: ChickensState) -> Mapping[Action, float]:
        roll, stay = self._outlook(solution, state, state.pot or state.total)

        def value(action: Action) -> float:
            if not action.keep:
                return roll(state.pot // STEP, state.pot_dice) if action == CONTINUE else self._fresh(solution, state)
            total, dice = (state.total + points(action.keep)) // STEP, dice_left(state, action.keep)
            return roll(total, dice) if action.throws else stay(total, dice)

        return {action: value(action) for action in self.rules.actions(state)}

    def _fresh(self, solution: Solution, state: ChickensState) -> float:
        """Return the win chance of starting with seven dice and leaving any pot."""
        if state.pot >= SPAN * STEP and not _is_plain_two_player(state):  # so that no decision takes two searches
            return self._start_chances(solution, replace(state, pot=0, pot_dice=0))[state.seat]
        roll, _ = self._outlook(solution, state, 0)
        return roll(0, DICE)

    def _outlook(self, solution: Solution, state: ChickensState, in_hand: int) -> tuple[_Worth, _Worth]:
        """Return functions for the win chance of rolling and of staying, valid up to one roll from `in_hand` points."""
        if _is_plain_two_player(state):
            race = Race(solution, *_needs(state))
            return race.roll, race.stay
        lowest = in_hand // STEP // SPAN * SPAN
        if state.last_turns is not None:
            last = self._last_turn(replace(state, total=lowest * STEP, roll="", pot=0, pot_dice=0))
            return last.roll, last.stay
        worth = self._turn_cache.turn(self.variant(state.target, state.house), _needs(state), lowest).worth
        return (
            lambda total, dice: worth.item(0, dice, total - lowest),
            lambda total, dice: worth.item(1, dice, total - lowest),
        )

    def _beginner(self, state: ChickensState) -> Action:
        return heuristics.beginner(state, self.rules.actions(state))

    def _steady(self, state: ChickensState) -> Action:
        return heuristics.steady(state, self.rules.actions(state))


def _is_plain_two_player(state: ChickensState) -> bool:
    """Return whether two players are left and there is no final round, so that no model is needed."""
    return len(state.scores) - len(state.out) == 2 and FINAL_ROUND.key not in state.house


def _needs(state: ChickensState) -> Needs:
    return tuple([steps_to(state.target, state.scores[seat]) for seat in many_seats.turn_order(state)])
