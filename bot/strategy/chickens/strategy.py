"""Win chances and computer players for Pigs and Chickens."""

from collections.abc import Callable, Mapping, Sequence

from bot.games.chickens import DICE, FINAL_ROUND, HOT_DICE, STEP, Chickens, ChickensState, dice_left, keeps, points
from bot.games.rules import CONTINUE, Action, Rules
from bot.strategy import many_seats
from bot.strategy.advice import Advice, Position
from bot.strategy.base import SolvedStrategy
from bot.strategy.cache import SolutionCache
from bot.strategy.chickens import final_round, habits, positions, solver
from bot.strategy.chickens.race import Race, opening_chance, steps_to
from bot.strategy.files import Recipe, Solution

# Until the final round begins, such a game is read as an ordinary one that is so many points longer.
_FINAL_ROUND_POINTS = 1500

_Worth = Callable[[int, int], float]  # of a turn total and the dice left


class ChickensStrategy(SolvedStrategy[ChickensState]):
    rules: Rules[ChickensState] = Chickens()

    def __init__(self, cache: SolutionCache) -> None:
        super().__init__(cache)
        for hot_dice in (False, True):
            final_round.chase_chances(hot_dice)  # worked out now, so that no move has to wait for it

    @property
    def shipped(self) -> Sequence[Recipe]:
        return [solver.fresh_recipe(hot_dice) for hot_dice in (False, True)]

    def exact(self, state: ChickensState) -> bool:
        in_reach = all(steps_to(state.target, state.scores[seat]) <= solver.HORIZON for seat in state.playing)
        return len(state.playing) <= 2 and in_reach and FINAL_ROUND.key not in state.house

    def check(self, position: Position) -> None:
        positions.check(position)

    def advise(self, position: Position) -> Advice | None:
        if (solution := self.fetch(position.target, position.house).solution) is None:
            return None
        state, dice = positions.state_at(position), positions.dice_in_hand(position)
        roll, stay = self._outlook(solution, state, self._standings(solution, state))
        if position.pot:
            options = {"continue": roll(position.pot // STEP, dice), "fresh": roll(0, DICE)}
        else:
            options = {"roll": roll(position.turn // STEP, dice)} if dice else {}
            if position.turn:
                options["stay"] = stay(position.turn // STEP, dice)
        return Advice(options, self.exact(state))

    def _recipe(self, target: int, house: frozenset[str]) -> Recipe:
        return solver.recipe(HOT_DICE.key in house)

    def _standings(self, solution: Solution, state: ChickensState) -> many_seats.Chances:
        if state.last_turns is not None:
            return final_round.standings(state)
        return many_seats.standings(state, _duel(solution, state))

    def _standings_suffice(self, state: ChickensState) -> bool:
        return not (state.roll or state.pot or state.last_turns)

    def _values(
        self, solution: Solution, state: ChickensState, standings: many_seats.Chances
    ) -> Mapping[Action, float]:
        roll, stay = self._outlook(solution, state, standings)

        def value(action: Action) -> float:
            if not action.keep:
                return roll(state.pot // STEP, state.pot_dice) if action == CONTINUE else roll(0, DICE)
            total, dice = (state.total + points(action.keep)) // STEP, dice_left(state, action.keep)
            return roll(total, dice) if action.throws else stay(total, dice)

        return {action: value(action) for action in self.rules.actions(state)}

    def _outlook(
        self, solution: Solution, state: ChickensState, standings: many_seats.Chances
    ) -> tuple[_Worth, _Worth]:
        """What rolling and staying are worth in this turn."""
        if state.last_turns is not None:
            last = final_round.LastTurn(state)
            return last.roll, last.stay
        if _can_begin_final_round(state):
            last = final_round.LastTurn(state, self._standings(solution, self.rules.skip(state))[state.seat])
            return last.roll, last.stay
        finish = _finish(state)
        race = Race(
            solution, steps_to(finish, state.scores[state.seat]), steps_to(finish, many_seats.best_rival_score(state))
        )
        against_all = many_seats.against_all_rivals(state, standings, _duel(solution, state))
        return lambda total, dice: against_all(race.roll(total, dice)), lambda total, dice: against_all(
            race.stay(total, dice)
        )

    def _beginner(self, state: ChickensState) -> Action:
        return habits.beginner(state, self.rules.actions(state))

    def _steady(self, state: ChickensState) -> Action:
        return habits.steady(state, self.rules.actions(state))


def _can_begin_final_round(state: ChickensState) -> bool:
    most = state.total + (points(keeps(state.roll)[0]) if state.roll else 0)
    return FINAL_ROUND.key in state.house and state.scores[state.seat] + most >= state.target


def _finish(state: ChickensState) -> int:
    return state.target + (_FINAL_ROUND_POINTS if FINAL_ROUND.key in state.house else 0)


def _duel(solution: Solution, state: ChickensState) -> many_seats.Duel:
    finish = _finish(state)
    return lambda score, rival_score: opening_chance(solution, steps_to(finish, score), steps_to(finish, rival_score))
