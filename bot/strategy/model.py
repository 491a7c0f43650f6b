"""Estimates each seat's win chance at a turn's start, at a table of any size.

The model is a softmax over terms made from two-player chances; docs/strategy.md describes them. In arrays, seats are
in turn order, beginning with the player about to throw, and the last axis holds many tables at once.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.strategy.files import SHIPPED

Array = NDArray[Any]

TERMS = (
    "log weight", "mean log duel", "weight", "weight squared", "nearness", "nearness squared", "weight by place",
    "first", "second", "place",
)  # fmt: skip
# Extra terms for games whose nearness is the chance to finish in one turn. A sprint is a game in which nobody stays.
SPRINT_TERMS = ("log sprint", "sprint", "weight by next weight", "next weight")
FACTORS = ("plain", "best nearness", "mean nearness", "offer")  # each term is multiplied by each of these
_POWERS = 3  # each coefficient is a quadratic in log(seats - 1)
_DIGITS = 5
_EPSILON = 1e-7  # keeps log odds finite, since a stored chance can round to 0 or 1


class ModelInput(NamedTuple):
    """Everything that the model knows about a batch of tables."""

    duels: Array  # for each of `pairs`, the log odds that the earlier seat would beat the later one alone
    nearness: Array  # how near each seat is to the target, from 0 to 1
    offer: Array | None = None  # what a total on offer adds to the first seat's log odds; may have one more axis
    sprints: bool = False  # whether the sprint terms apply


class Model:
    """A set of fitted coefficients, indexed by [factor, term, power of log(seats - 1)]."""

    def __init__(self, coefficients: Array) -> None:
        self.coefficients = coefficients
        self._by_seats = {
            seats: (coefficients @ size_terms(seats)).astype(np.float32) for seats in range(MIN_SEATS, MAX_SEATS + 1)
        }

    @classmethod
    def unfitted(cls, *, sprints: bool = False) -> Self:
        """Return the model that fitting starts from. Its chances follow the weights, which is right for two players."""
        coefficients = np.zeros((len(FACTORS), len(TERMS) + sprints * len(SPRINT_TERMS), _POWERS))
        coefficients[FACTORS.index("plain"), TERMS.index("log weight"), 0] = 1
        coefficients[FACTORS.index("offer"), TERMS.index("first"), 0] = 1
        return cls(coefficients)

    def chances(self, inputs: ModelInput) -> Array:
        """Return win chances indexed by [seat, table], or by [offer, seat, table] if each table has several offers."""
        seats = len(inputs.nearness)
        plain, best, mean, offered = np.einsum("ft,t...->f...", self._by_seats[seats], terms(inputs))
        scores = plain + best * inputs.nearness.max(axis=0) + mean * (inputs.nearness.sum(axis=0) / seats)
        if inputs.offer is not None:
            scores = scores + offered * inputs.offer[..., None, :]
        weights = np.exp(scores, dtype=float)
        chances: Array = weights / weights.sum(axis=-2, keepdims=True)
        return chances


def terms(inputs: ModelInput) -> Array:
    """Compute the model's terms, indexed by [term, seat, table]."""
    seats = len(inputs.nearness)
    earlier, later, places = _seating(seats)
    odds = np.exp(inputs.duels)
    log_losing = -np.log(1 + odds)
    weight = 1 / (1 + earlier @ (1 / odds) + later @ odds)  # a seat's chance if all the odds against it added up
    made = np.empty((len(TERMS) + inputs.sprints * len(SPRINT_TERMS), *weight.shape), np.float32)
    made[0] = np.log(weight)  # the rows follow TERMS, then SPRINT_TERMS
    made[1] = (earlier @ (log_losing + inputs.duels) + later @ log_losing) / (seats - 1)
    made[2], made[3] = weight, weight**2
    made[4], made[5] = inputs.nearness, inputs.nearness**2
    made[6] = weight * places[-1]
    made[7:10] = places
    if inputs.sprints:
        first_home = inputs.nearness.copy()
        first_home[1:] *= np.cumprod(1 - inputs.nearness[:-1], axis=0)
        made[11] = first_home / first_home.sum(axis=0)
        made[10] = np.log(made[11])
        made[13, :-1], made[13, -1] = weight[1:], weight[0]
        made[12] = weight * made[13]
    return made


def factors(inputs: ModelInput) -> Array:
    """Compute the factors that multiply each term, indexed by [factor, table]. Each table has at most one offer."""
    best, mean = inputs.nearness.max(axis=0), inputs.nearness.mean(axis=0)
    return np.array([np.ones_like(best), best, mean, np.zeros_like(best) if inputs.offer is None else inputs.offer])


def log_odds(chances: Array) -> Array:
    sure = chances.astype(float).clip(_EPSILON, 1 - _EPSILON)
    odds: Array = sure / (1 - sure)
    return np.log(odds).astype(np.float32)


def nearness(needs: Array, good_turn: int) -> Array:
    """Rate how near each player is to the target: 1 at the target, and a half at one good turn from it."""
    return good_turn / (good_turn + needs.astype(np.float32))


def size_terms(seats: int) -> Array:
    """Return the powers of log(seats - 1), which adapt the coefficients to the table's size."""
    return math.log(seats - 1) ** np.arange(_POWERS)


@cache
def pairs(seats: int) -> tuple[Array, Array]:
    """List every pair of seats, as an array of the earlier seats and an array of the later ones."""
    earlier, later = np.triu_indices(seats, 1)
    return earlier, later


@cache
def _seating(seats: int) -> tuple[Array, Array, Array]:
    """Return the arrays that depend only on the table's size.

    Two masks, indexed by [seat, pair], mark the earlier and the later seat of each pair. The third array holds the
    terms "first", "second" and "place".
    """
    place = np.arange(seats)[:, None]
    earlier, later = ((place == side).astype(np.float32) for side in pairs(seats))
    return earlier, later, np.array([place == 0, place == 1, place / (seats - 1)], np.float32)


@cache
def shipped(name: str) -> Model:
    """Load a model that ships with the package."""
    return load(name, SHIPPED)


def load(name: str, folder: Path) -> Model:
    fitted = json.loads(_path(name, folder).read_text("utf-8"))
    names = [term for term in TERMS + SPRINT_TERMS if f"{term}, {FACTORS[0]}" in fitted]
    return Model(np.array([[fitted[f"{term}, {factor}"] for term in names] for factor in FACTORS]))


def save(name: str, folder: Path, model: Model) -> Path:
    """Write the model as JSON and return the file's path, or raise OSError."""
    lines = (
        f' "{term}, {factor}": {numbers}'
        for factor, by_term in zip(FACTORS, model.coefficients.round(_DIGITS).tolist(), strict=True)
        for term, numbers in zip(TERMS + SPRINT_TERMS, by_term, strict=False)
    )
    path = _path(name, folder)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    return path


def _path(name: str, folder: Path) -> Path:
    return folder / f"{name}.model.json"
