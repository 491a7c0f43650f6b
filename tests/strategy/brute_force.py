"""A solver that knows nothing but the rules: list every state, then repeat Bellman's equation until it settles."""

from collections import Counter
from dataclasses import replace


def brute_force(rules, start, outcomes):
    """The worth of each action in every state of a two-player game, with the player in turn in seat 0."""
    moves = _explore(rules, start, outcomes)
    chances = [0.5] * len(moves)
    while True:
        values = [
            {action: sure + sum(weight * chances[n] for n, weight in links) for action, (sure, links) in here.items()}
            for here in moves.values()
        ]
        chances, previous = [max(here.values()) for here in values], chances
        if max(abs(new - old) for new, old in zip(chances, previous, strict=True)) < 1e-10:
            return dict(zip(moves, values, strict=True))


def _explore(rules, start, outcomes):
    """Each action's worth as a constant plus weights on the chances of numbered states."""
    states, numbers, moves = [start], {start: 0}, {}
    for state in states:
        moves[state] = {}
        for action in rules.actions(state):
            sure, links = 0, Counter()
            for outcome, chance in (outcomes(state, action) if action.throws else {"": 1}).items():
                after, _ = rules.apply(state, action, outcome)
                if after.winner is not None:
                    sure += chance * (after.winner == 0)
                    continue
                seen = _from_the_movers_seat(after)
                if numbers.setdefault(seen, len(states)) == len(states):
                    states.append(seen)
                sure += chance * (after.seat == 1)
                links[numbers[seen]] += -chance if after.seat == 1 else chance
            moves[state][action] = sure, list(links.items())
    return moves


def _from_the_movers_seat(state):
    history = {"bank_order": ()} if hasattr(state, "bank_order") else {}
    return replace(state, scores=state.scores[::-1] if state.seat else state.scores, seat=0, turn=0, **history)
