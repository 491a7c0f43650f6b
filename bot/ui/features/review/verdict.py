"""Sums up a game in one sentence: who won, and what decided it."""

from collections.abc import Sequence
from statistics import fmean

from bot.games.rules import Happened
from bot.storage.standings.ranking import SETTLED_CHOICES
from bot.strategy.review import Review
from bot.tables.table import Table
from bot.ui.kit.text import percent, stacked
from bot.words import _, number

CLEAR_EDGE = 0.05  # the least difference in win chance that is named as the cause of a win


def verdict(table: Table, review: Review, names: Sequence[str]) -> str:
    """Say who won and why. `names` are by seat, and already escaped."""
    state = table.current
    assert state.winner is not None
    winner = names[state.winner]
    for event in table.headline:
        if event.kind in (Happened.LEFT, Happened.REMOVED):
            return _by_departure(event.kind, winner, names[event.seat], percent(review.curve[-2][event.seat]))
    rivals = [state.scores[seat] for seat in state.playing if seat != state.winner]
    if not rivals:
        return _("{winner} won as the last one in.", winner=winner)
    return _by_play(review, state.winner, winner, versus(state.scores[state.winner], max(rivals)))


def versus(score: int, rival: int) -> str:
    """Format two scores, as in "100–85"."""
    return f"{number(score)}–{number(rival)}"


def _by_departure(how: Happened, winner: str, who: str, chance: str) -> str:
    """Describe a win that came from an opponent leaving or timing out."""
    if how is Happened.LEFT:
        cause = _("{winner} won because {who} left.", winner=winner, who=who)
    else:
        cause = _("{winner} won because {who} ran out of time.", winner=winner, who=who)
    # Translators: {chance} is a percentage, just before {who} went out of the game.
    return stacked(cause, _("{who} still had a win chance of {chance}.", who=who, chance=chance))


def _by_play(review: Review, seat: int, winner: str, scores: str) -> str:
    """Describe a win by its largest cause: luck, decisions, or opponents' timeouts and leaving."""
    own, others = review.players[seat], [player for other, player in enumerate(review.players) if other != seat]
    dice = own.luck - fmean(other.luck for other in others)
    decisions = own.decisions - fmean(other.decisions for other in others)
    absence = own.absence - min(other.absence for other in others)
    cause = max(dice, decisions, absence, CLEAR_EDGE)
    # Everyone reads this sentence, so it judges nobody's play on a handful of decisions.
    judged = all(player.choices >= SETTLED_CHOICES for player in (others if decisions > 0 else [own]))
    if cause == absence:
        # Translators: {scores} is such as "100–85".
        return _("{winner} won {scores}, and timeouts or leaving decided it.", winner=winner, scores=scores)
    if cause == decisions and judged:
        return _(
            "{winner} won {scores}, and the winner's better decisions made the difference.",
            winner=winner,
            scores=scores,
        )
    if cause == dice and judged and decisions <= -CLEAR_EDGE:
        return _("{winner} won {scores} on luck, against better decisions.", winner=winner, scores=scores)
    if cause == dice and judged and decisions >= CLEAR_EDGE:
        return _("{winner} won {scores}, with better luck and better decisions.", winner=winner, scores=scores)
    if cause == dice:
        return _("{winner} won {scores}, and the winner's luck made the difference.", winner=winner, scores=scores)
    return _("{winner} won {scores}.", winner=winner, scores=scores)
