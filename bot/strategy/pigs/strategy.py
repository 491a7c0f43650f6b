"""Win chances and computer players for Pass the Pigs."""

from collections.abc import Mapping, Sequence

from bot.games.pigs import PIGGYBACK_RULE, Pigs
from bot.games.rules import ROLL, STAY, Action, Rules, State
from bot.strategy import many_seats
from bot.strategy.advice import Advice, ImpossiblePosition, Position, require_unfinished
from bot.strategy.base import SolvedStrategy
from bot.strategy.files import Recipe, Solution
from bot.strategy.pigs import solver

BEGINNER_STAYS_AT = 10
STEADY_STAYS_AT = 23
STEADY_RACES_WITHIN = 15  # a rival this near the target will probably win on their next turn


class PigsStrategy(SolvedStrategy[State]):
    rules: Rules[State] = Pigs()

    @property
    def shipped(self) -> Sequence[Recipe]:
        return [solver.recipe(target, piggyback) for target in self.rules.targets for piggyback in (True, False)]

    def exact(self, state: State) -> bool:
        return len(state.playing) <= 2

    def check(self, position: Position) -> None:
        if position.dice is not None:
            raise ImpossiblePosition("this game has no dice to count, as every roll throws both pigs")
        if position.pot:
            raise ImpossiblePosition("in this game no turn total is passed on")
        require_unfinished(position)

    def advise(self, position: Position) -> Advice | None:
        scores = (position.me, position.opponent)
        state = State(target=position.target, house=position.house, scores=scores, seat=0, total=position.turn)
        if (values := self.values(state)) is None:
            return None
        return Advice({action.token: value for action, value in values.items()}, self.exact(state))

    def _recipe(self, target: int, house: frozenset[str]) -> Recipe:
        return solver.recipe(target, PIGGYBACK_RULE.key in house)

    def _standings(self, solution: Solution, state: State) -> many_seats.Chances:
        return many_seats.standings(state, solution.item)

    def _values(self, solution: Solution, state: State, standings: many_seats.Chances) -> Mapping[Action, float]:
        throw = solver.pig_throw(PIGGYBACK_RULE.key in state.house)
        mine, theirs = state.scores[state.seat], many_seats.best_rival_score(state)
        rolling, staying = solver.roll_or_stay(throw, solution, mine, theirs, state.total)
        against_all = many_seats.against_all_rivals(state, standings, solution.item)
        return {action: against_all(rolling if action.throws else staying) for action in self.rules.actions(state)}

    def _beginner(self, state: State) -> Action:
        return STAY if state.total >= BEGINNER_STAYS_AT else ROLL

    def _steady(self, state: State) -> Action:
        racing = state.target - many_seats.best_rival_score(state) <= STEADY_RACES_WITHIN
        return STAY if state.total >= STEADY_STAYS_AT and not racing else ROLL
