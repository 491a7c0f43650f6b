"""Explains in one sentence why a puzzle's best move beats another."""

from collections.abc import Callable, Mapping

from bot.games.rules import State
from bot.strategy.puzzles.puzzle import Puzzle, PuzzleOption, Reason, lead, still_needed
from bot.ui.kit.text import percent
from bot.words import _

# Translators: why one move of a puzzle is best. Bare numbers are scores, and a {risk} or {chance} is such as "21%".
_SENTENCES: Mapping[Reason, Callable[[State, PuzzleOption, PuzzleOption], str]] = {
    Reason.OFFER: lambda _state, _best, other: _(
        "Staying would be better if it did not offer your rival {points} to continue from.", points=other.stake
    ),
    Reason.BEHIND: lambda state, _best, _other: _(
        "If your rival were level with you, a safer move would be better, but you trail by {points} and need the risk.",
        points=-lead(state),
    ),
    Reason.AHEAD: lambda state, _best, _other: _(
        "If your rival were level with you, a riskier move would be better, but a lead of {points} is worth guarding.",
        points=lead(state),
    ),
    Reason.FINISH: lambda state, best, _other: _(
        "At the start of a game a safer move would be better, but now {points} more would win it.",
        points=still_needed(state, best),
    ),
    Reason.WORTH_THE_RISK: lambda _state, best, other: _(
        "The roll scores {chance} of the time, which is often enough to pass up banking {points}.",
        chance=percent(1 - best.risk),
        points=other.stake,
    ),
    Reason.TOO_RISKY: lambda _state, best, other: _(
        "Busting {risk} of the time is too often when you could bank {points}.",
        risk=percent(other.risk),
        points=best.stake,
    ),
    Reason.MORE_POINTS: lambda _state, best, other: _(
        "An extra {points} in hand is worth raising the chance to bust from {low} to {high}.",
        points=best.stake - other.stake,
        low=percent(other.risk),
        high=percent(best.risk),
    ),
    Reason.LESS_RISK: lambda _state, best, other: _(
        "It is worth giving up {points} to have more dice, which cuts the chance to bust from {high} to {low}.",
        points=other.stake - best.stake,
        high=percent(other.risk),
        low=percent(best.risk),
    ),
    Reason.FREE_POINTS: lambda _state, best, other: _(
        "The best move has {points} more in hand, with no more risk of busting.", points=best.stake - other.stake
    ),
    Reason.LONG_RUN: lambda _state, _best, _other: _(
        "The best move holds no more now, but it leaves you better placed for the rest of the game."
    ),
}


def why(puzzle: Puzzle, chosen: PuzzleOption) -> str:
    """Say why the best move beats the chosen one, or the runner-up if the chosen one was right."""
    other = puzzle.foil(chosen)
    return _SENTENCES[other.reason](puzzle.state, puzzle.best, other)
