"""Says which games a tournament can be of, chooses its options, and estimates its length."""

from collections.abc import Mapping

from bot.games.rules import MIN_SEATS
from bot.strategy.game_length import seconds_to_play
from bot.tables.bracket import Bracket
from bot.tables.formats import format_of
from bot.tables.options import Options
from bot.tables.preferences import Preferences
from bot.tables.refusals import Refusal
from bot.tables.tournament import FEWEST_ENTRANTS, Tournament
from bot.ui.handling.game_options import checked_options
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.words import _, listed, number

ROUND_SECONDS = 300  # what the default target aims at, in a game that takes any target
_TARGET_STEP = 500
_SLOWEST_MATCH = 1.3  # a round waits for it: times the average match
_SECONDS_TO_GET_READY = 45


def tournament_games(games: GameKinds) -> list[GameKind]:
    return [game for game in games.values() if format_of(game.rules).takes_turns]


def tournament_options(preferences: Preferences, game: GameKind, chosen: Mapping[str, int]) -> Options:
    """Return the options of a tournament's games, from a chosen target and timer if any. Raises Refusal."""
    targets, target = game.rules.targets, chosen.get("target")
    if target is not None and target not in targets:
        raise Refusal(_("{game} can be played to: {targets}.", game=game.presenter.title, targets=_targets(game)))
    if target is None and isinstance(targets, range):
        rounded = (each for each in targets[::_TARGET_STEP] if each <= game.rules.default_target)
        chosen = {**chosen, "target": min(rounded, key=lambda each: abs(_round_seconds(game, each, 1) - ROUND_SECONDS))}
    return checked_options(preferences, game, {**chosen, "coach": False})


def estimated_seconds(tournament: Tournament, game: GameKind) -> float:
    """Estimate how long a tournament takes with the entrants that it has."""
    rounds = Bracket(max(len(tournament.entrants), FEWEST_ENTRANTS), {}).rounds
    return rounds * _round_seconds(game, tournament.options.target, tournament.best_of)


def _round_seconds(game: GameKind, target: int, best_of: int) -> float:
    games = (best_of + best_of // 2 + 1) / 2  # halfway between the fewest and the most
    return _SECONDS_TO_GET_READY + _SLOWEST_MATCH * games * seconds_to_play(game.strategy, target, MIN_SEATS)


def _targets(game: GameKind) -> str:
    targets = game.rules.targets
    return f"{number(targets[0])}–{number(targets[-1])}" if isinstance(targets, range) else listed(map(number, targets))
