"""Choosing sets of puzzles that grow harder, and that no fixed habit solves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import cycle
from random import Random
from typing import Any

from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.finding import CLEAR_MARGIN, Candidate, Spot, search

# For each puzzle of a set, the least and most by which its best move wins. A closer call is harder.
MARGINS = ((0.03, 0.08), (0.02, 0.03), (0.013, 0.02), (0.0085, 0.013), (CLEAR_MARGIN, 0.0085))
GAMES = 60  # searched, of each kind; enough to hold the rarer answers
_BALANCING_ROUNDS = 12


def deal(strategies: Mapping[str, Strategy[Any]], rng: Random, sets: int = 1) -> list[list[Spot]]:
    """The kinds take turns. Slow, so not for the event loop. A set is short only if no kind has such a puzzle."""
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
    kinds = sorted({candidate.spot.kind for candidate in candidates})
    rng.shuffle(kinds)
    for (least, most), kind in zip(MARGINS, cycle(kinds), strict=False):
        as_hard = [candidate for candidate in candidates if least <= candidate.margin < most]
        if fitting := [candidate for candidate in as_hard if candidate.spot.kind == kind] or as_hard:
            spot = _balanced_choice(fitting, rng).spot
            yield spot
            candidates = [
                candidate for candidate in candidates if candidate.spot.seed != spot.seed
            ]  # one game's puzzles look alike


def _balanced_choice(candidates: Sequence[Candidate], rng: Random) -> Candidate:
    """Each answer to a question is as likely as the next, and the rule of thumb and the score mislead half the time.

    The weights come from scaling towards each of those in turn, which is known as raking.
    """
    alike: defaultdict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        alike[candidate.verbs, candidate.answer, candidate.fools_the_rule_of_thumb, candidate.follows_the_score].append(
            candidate
        )
    samples = [rng.choice(group) for group in alike.values()]
    answers = Counter(verbs for verbs, _ in {(candidate.verbs, candidate.answer) for candidate in samples})
    samples = [
        candidate for candidate in samples if answers[candidate.verbs] > 1
    ] or samples  # or its buttons would tell
    weights = dict.fromkeys(samples, 1.0)
    for _ in range(_BALANCING_ROUNDS):
        weights = _equalise(weights, lambda candidate: candidate.follows_the_score)
        weights = _equalise(weights, lambda candidate: candidate.fools_the_rule_of_thumb)
        weights = _equalise(weights, lambda candidate: (candidate.verbs, candidate.answer))
    return rng.choices(samples, list(weights.values()))[0]


def _equalise(weights: Mapping[Candidate, float], group: Callable[[Candidate], Hashable]) -> dict[Candidate, float]:
    """Scaled so that every group weighs the same."""
    totals: defaultdict[Hashable, float] = defaultdict(float)
    for candidate, weight in weights.items():
        totals[group(candidate)] += weight
    return {candidate: weight / totals[group(candidate)] for candidate, weight in weights.items()}
