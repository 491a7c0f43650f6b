"""Fits the model by rounds of self-play, in which the players use the previous round's model."""

import numpy as np
from numpy.random import Generator

from bot.runtime.workers import Progress, no_progress
from bot.strategy import model as models
from bot.strategy.model import Array, Model
from bot.strategy.self_play import Played, Simulator, self_play

_ROUNDS = (0.1, 0.25, 1)  # each round's share of the games; the early rounds only improve the players
_TRACE_DECAY = 0.95
_RIDGE = 3e-6  # holds coefficients that the games hardly decide near where they began
_NEWTON_STEPS = 20
_TOLERANCE = 0.01
_LONGEST_STEP = 2.0


def fit(simulator: Simulator, *, games: int, seed: int, progress: Progress = no_progress) -> Model:
    """Fit a model from scratch. The last round plays `games` games at each table size."""
    rng, model, done = np.random.default_rng(seed), Model.unfitted(sprints=simulator.sprints), 0.0
    for share in _ROUNDS:
        played = []
        for seats in simulator.seats:
            needs = _openings(simulator, seats, max(round(games * share), 1), rng)
            played.append(self_play(simulator, model, needs, rng, trace_decay=_TRACE_DECAY))
            done += share * seats
            progress(done / (sum(_ROUNDS) * sum(simulator.seats)))
        model = _regress(simulator, played, model)
    return model


def _openings(simulator: Simulator, seats: int, games: int, rng: Generator) -> Array:
    """Return each game's starting needs, indexed by [seat, game].

    Every third game begins at random scores, as people get into positions that good players do not.
    """
    whole = np.resize([simulator.need(target, 0) for target in simulator.targets], games)
    return np.where(np.arange(games) % 3 == 2, rng.integers(1, whole + 1, (seats, games)), whole)


def _regress(simulator: Simulator, played: list[Played], model: Model) -> Model:
    """Refit the model, minimising the cross-entropy by Newton's method. Each table size counts the same."""
    prior = Model.unfitted(sprints=simulator.sprints).coefficients.ravel()
    for _ in range(_NEWTON_STEPS):
        coefficients = model.coefficients.ravel()
        slope, curvature = _RIDGE * (coefficients - prior), _RIDGE * np.eye(len(prior))
        for games in played:
            size = models.size_terms(len(games.won))
            own_slope, own_curvature = _derivatives(simulator, games, model)
            slope += np.kron(own_slope, size)
            curvature += np.kron(own_curvature, np.outer(size, size))
        step = np.linalg.solve(curvature, slope)
        longest = np.abs(step).max()
        model = Model((coefficients - step / max(1, longest / _LONGEST_STEP)).reshape(model.coefficients.shape))
        if longest < _TOLERANCE:
            break
    return model


def _derivatives(simulator: Simulator, games: Played, model: Model) -> tuple[Array, Array]:
    """Return the gradient and the Hessian of the cross-entropy at one table size."""
    inputs = simulator.model_input(games.starts)
    chances, terms = model.chances(inputs), models.terms(inputs)
    centred = terms - (terms * chances).sum(axis=1, keepdims=True)
    features = (models.factors(inputs)[:, None, None] * centred).reshape(-1, chances.size)
    turns = chances.shape[1]
    return features @ (chances - games.without_luck).ravel() / turns, features * chances.ravel() @ features.T / turns
