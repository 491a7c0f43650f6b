"""Choosing sets of puzzles that grow harder, and that no fixed habit solves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import cycle
from random import Random
from typing import Any

from bot.strategy.protocol import Strategy
from bot.strategy.puzzles.finding import CLEAR_MARGIN, Find, Spot, search

# For each puzzle of a set, the least and most by which its best move wins. A closer call is harder.
MARGINS = ((0.03, 0.08), (0.02, 0.03), (0.013, 0.02), (0.0085, 0.013), (CLEAR_MARGIN, 0.0085))
GAMES = 60  # searched, of each kind; enough to hold the rarer answers
_BALANCING_ROUNDS = 12


def deal(strategies: Mapping[str, Strategy[Any]], chance: Random, sets: int = 1) -> list[list[Spot]]:
    """The kinds take turns. Slow, so not for the event loop. A set is short only if no kind has such a puzzle."""
    finds = [
        find
        for strategy in strategies.values()
        for _ in range(GAMES)
        for find in search(strategy, chance.getrandbits(62))
    ]
    dealt: list[list[Spot]] = []
    for _ in range(sets):
        dealt.append(list(_one_set(finds, chance)))
        finds = [find for find in finds if find.spot not in dealt[-1]]
    return dealt


def _one_set(finds: Sequence[Find], chance: Random) -> Iterator[Spot]:
    kinds = sorted({find.spot.kind for find in finds})
    chance.shuffle(kinds)
    for (least, most), kind in zip(MARGINS, cycle(kinds), strict=False):
        as_hard = [find for find in finds if least <= find.margin < most]
        if fitting := [find for find in as_hard if find.spot.kind == kind] or as_hard:
            spot = _balanced_choice(fitting, chance).spot
            yield spot
            finds = [find for find in finds if find.spot.seed != spot.seed]  # one game's puzzles look alike


def _balanced_choice(finds: Sequence[Find], chance: Random) -> Find:
    """Each answer to a question is as likely as the next, and the rule of thumb and the score mislead half the time.

    The weights come from scaling towards each of those in turn, which is known as raking.
    """
    alike: defaultdict[Hashable, list[Find]] = defaultdict(list)
    for find in finds:
        alike[find.verbs, find.answer, find.fools_the_rule_of_thumb, find.follows_the_score].append(find)
    samples = [chance.choice(group) for group in alike.values()]
    answers = Counter(verbs for verbs, _ in {(find.verbs, find.answer) for find in samples})
    samples = [find for find in samples if answers[find.verbs] > 1] or samples  # or its buttons would tell
    weights = dict.fromkeys(samples, 1.0)
    for _ in range(_BALANCING_ROUNDS):
        weights = _evened(weights, lambda find: find.follows_the_score)
        weights = _evened(weights, lambda find: find.fools_the_rule_of_thumb)
        weights = _evened(weights, lambda find: (find.verbs, find.answer))
    return chance.choices(samples, list(weights.values()))[0]


def _evened(weights: Mapping[Find, float], group: Callable[[Find], Hashable]) -> dict[Find, float]:
    """Scaled so that every group weighs the same."""
    totals: defaultdict[Hashable, float] = defaultdict(float)
    for find, weight in weights.items():
        totals[group(find)] += weight
    return {find: weight / totals[group(find)] for find, weight in weights.items()}
