"""Fits the model to games between players who follow it, round after round."""

import numpy as np
from numpy.random import Generator

from bot.runtime.workers import Progress, no_progress
from bot.strategy import model as models
from bot.strategy.model import Array, Model
from bot.strategy.self_play import Played, Variant, self_play

_ROUNDS = (0.1, 0.25, 1)  # the share of the games that each plays; the first only teach the players
_MEMORY = 0.95
_RIDGE = 3e-6  # holds coefficients that the games hardly decide near where they began
_NEWTON_STEPS = 20
_SETTLED = 0.01
_LONGEST_STEP = 2.0


def fit(variant: Variant, *, games: int, seed: int, progress: Progress = no_progress) -> Model:
    """`games` are played in the last round at each size of table."""
    chance, model, done = np.random.default_rng(seed), Model.unfitted(sprints=variant.sprints), 0.0
    for share in _ROUNDS:
        played = []
        for seats in variant.seats:
            needs = _openings(variant, seats, max(round(games * share), 1), chance)
            played.append(self_play(variant, model, needs, chance, memory=_MEMORY))
            done += share * seats
            progress(done / (sum(_ROUNDS) * sum(variant.seats)))
        model = _regress(variant, played, model)
    return model


def _openings(variant: Variant, seats: int, games: int, chance: Generator) -> Array:
    """Every third game begins at random scores, as people get into positions that good players do not."""
    whole = np.resize([variant.need(target, 0) for target in variant.targets], games)
    return np.where(np.arange(games) % 3 == 2, chance.integers(1, whole + 1, (seats, games)), whole)


def _regress(variant: Variant, played: list[Played], model: Model) -> Model:
    """Minimises the cross-entropy by Newton's method. Each size of table counts the same."""
    prior = Model.unfitted(sprints=variant.sprints).coefficients.ravel()
    for _ in range(_NEWTON_STEPS):
        coefficients = model.coefficients.ravel()
        slope, curvature = _RIDGE * (coefficients - prior), _RIDGE * np.eye(len(prior))
        for games in played:
            size = models.size_terms(len(games.won))
            own_slope, own_curvature = _derivatives(variant, games, model)
            slope += np.kron(own_slope, size)
            curvature += np.kron(own_curvature, np.outer(size, size))
        step = np.linalg.solve(curvature, slope)
        longest = np.abs(step).max()
        model = Model((coefficients - step / max(1, longest / _LONGEST_STEP)).reshape(model.coefficients.shape))
        if longest < _SETTLED:
            break
    return model


def _derivatives(variant: Variant, games: Played, model: Model) -> tuple[Array, Array]:
    lineup = variant.lineup(games.starts)
    chances, terms = model.chances(lineup), models.terms(lineup)
    centred = terms - (terms * chances).sum(axis=1, keepdims=True)
    features = (models.factors(lineup)[:, None, None] * centred).reshape(-1, chances.size)
    turns = chances.shape[1]
    return features @ (chances - games.deserved).ravel() / turns, features * chances.ravel() @ features.T / turns
