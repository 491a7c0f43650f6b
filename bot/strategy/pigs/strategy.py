"""Win chances and computer players for Pass the Pigs."""

from collections.abc import Mapping, Sequence

from bot.games.pigs import PIGGYBACK_RULE, Pigs
from bot.games.rules import ROLL, STAY, Action, Rules, State
from bot.strategy import many_seats
from bot.strategy.advice import Advice, ImpossiblePosition, Position, require_seats, require_unfinished
from bot.strategy.base import SolvedStrategy
from bot.strategy.cache import SolutionCache
from bot.strategy.files import Recipe, Solution
from bot.strategy.pigs import solver
from bot.strategy.pigs.simulator import PigsSimulator
from bot.strategy.turn_cache import Needs

BEGINNER_STAYS_AT = 10
STEADY_STAYS_AT = 23
STEADY_RACES_WITHIN = 15  # a rival this near the target will probably win on their next turn


class PigsStrategy(SolvedStrategy[State]):
    rules: Rules[State] = Pigs()
    turns_cached = 2048  # two to eight kilobytes each

    def __init__(self, cache: SolutionCache) -> None:
        super().__init__(cache)
        self._simulators: dict[tuple[int, frozenset[str]], PigsSimulator] = {}

    @property
    def shipped(self) -> Sequence[Recipe]:
        return [solver.recipe(target, piggyback) for target in self.rules.targets for piggyback in (True, False)]

    def exact(self, state: State) -> bool:
        return len(state.playing) <= 2

    def check(self, position: Position) -> None:
        """Raise ImpossiblePosition if no game can reach this position."""
        if position.dice is not None:
            raise ImpossiblePosition("this game has no dice to count, as every roll throws both pigs")
        if position.pot:
            raise ImpossiblePosition("in this game no turn total is passed on")
        require_seats(position)
        require_unfinished(position)

    def advise(self, position: Position) -> Advice | None:
        scores = (position.me, *position.rivals)
        state = State(target=position.target, house=position.house, scores=scores, seat=0, total=position.turn)
        if (values := self.values(state)) is None:
            return None
        return Advice({action.token: value for action, value in values.items()}, self.exact(state))

    def variant(self, target: int, house: frozenset[str]) -> PigsSimulator:
        if (target, house) not in self._simulators:
            solution = self.fetch(target, house).solution
            assert solution is not None
            self._simulators[target, house] = PigsSimulator(solver.pig_throw(PIGGYBACK_RULE.key in house), solution)
        return self._simulators[target, house]

    def _recipe(self, target: int, house: frozenset[str]) -> Recipe:
        return solver.recipe(target, PIGGYBACK_RULE.key in house)

    def _look_ahead_key(self, state: State) -> tuple[PigsSimulator, Needs]:
        needs = [state.target - state.scores[seat] for seat in many_seats.turn_order(state)]
        return self.variant(state.target, state.house), tuple(needs)

    def _start_chances(self, solution: Solution, state: State) -> many_seats.Chances:
        return many_seats.by_seat(state, self._turn_cache.start_chances(*self._look_ahead_key(state)))

    def _values(self, solution: Solution, state: State) -> Mapping[Action, float]:
        rolling, staying = self._turn_cache.turn(*self._look_ahead_key(state)).worth[:, state.total].tolist()
        return {action: rolling if action.throws else staying for action in self.rules.actions(state)}

    def _beginner(self, state: State) -> Action:
        return STAY if state.total >= BEGINNER_STAYS_AT else ROLL

    def _steady(self, state: State) -> Action:
        racing = state.target - many_seats.best_rival_score(state) <= STEADY_RACES_WITHIN
        return STAY if state.total >= STEADY_STAYS_AT and not racing else ROLL
