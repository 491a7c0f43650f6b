"""Chooses sets of puzzles that grow harder, and that no fixed habit solves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import cycle
from random import Random
from typing import Any

from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.finding import CLEAR_MARGIN, Candidate, Spot, search

# For each puzzle of a set, the least and most by which its best move wins. A closer call is harder.
MARGINS = ((0.03, 0.08), (0.02, 0.03), (0.013, 0.02), (0.0085, 0.013), (CLEAR_MARGIN, 0.0085))
GAMES = 60  # simulated for each kind of game; enough to find the rarer answers
_BALANCING_ROUNDS = 12


def deal(strategies: Mapping[str, Strategy[Any]], rng: Random, sets: int = 1) -> list[list[Spot]]:
    """Choose sets of puzzles from newly simulated games, alternating between the kinds of game.

    A set is short only if no game has a puzzle of some difficulty. This is slow, so keep it off the event loop.
    """
    candidates = [
        candidate
        for strategy in strategies.values()
        for _ in range(GAMES)
        for candidate in search(strategy, rng.getrandbits(62))
    ]
    dealt: list[list[Spot]] = []
    for _ in range(sets):
        dealt.append(list(_one_set(candidates, rng)))
        candidates = [candidate for candidate in candidates if candidate.spot not in dealt[-1]]
    return dealt


def _one_set(candidates: Sequence[Candidate], rng: Random) -> Iterator[Spot]:
    """Choose one puzzle for each range in MARGINS, each from a different simulated game."""
    kinds = sorted({candidate.spot.kind for candidate in candidates})
    rng.shuffle(kinds)
    for (least, most), kind in zip(MARGINS, cycle(kinds), strict=False):
        as_hard = [candidate for candidate in candidates if least <= candidate.margin < most]
        if fitting := [candidate for candidate in as_hard if candidate.spot.kind == kind] or as_hard:
            spot = _balanced_choice(fitting, rng).spot
            yield spot
            # Two puzzles from one game would look alike.
            candidates = [candidate for candidate in candidates if candidate.spot.seed != spot.seed]


def _balanced_choice(candidates: Sequence[Candidate], rng: Random) -> Candidate:
    """Pick a candidate at random, weighted so that guessing does not pay.

    Each answer is equally likely, and the rule of thumb and the score each mislead half the time. The weights come from
    raking: scaling towards each of those aims in turn.
    """
    alike: defaultdict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        traits = candidate.verbs, candidate.answer, candidate.fools_the_rule_of_thumb, candidate.follows_the_score
        alike[traits].append(candidate)
    samples = [rng.choice(group) for group in alike.values()]
    answers = Counter(verbs for verbs, _ in {(candidate.verbs, candidate.answer) for candidate in samples})
    # Skip a row of buttons that always has the same answer, since it would give the answer away.
    samples = [candidate for candidate in samples if answers[candidate.verbs] > 1] or samples
    weights = dict.fromkeys(samples, 1.0)
    for _ in range(_BALANCING_ROUNDS):
        weights = _equalise(weights, lambda candidate: candidate.follows_the_score)
        weights = _equalise(weights, lambda candidate: candidate.fools_the_rule_of_thumb)
        weights = _equalise(weights, lambda candidate: (candidate.verbs, candidate.answer))
    return rng.choices(samples, list(weights.values()))[0]


def _equalise(weights: Mapping[Candidate, float], group: Callable[[Candidate], Hashable]) -> dict[Candidate, float]:
    """Scale the weights so that every group has the same total."""
    totals: defaultdict[Hashable, float] = defaultdict(float)
    for candidate, weight in weights.items():
        totals[group(candidate)] += weight
    return {candidate: weight / totals[group(candidate)] for candidate, weight in weights.items()}
