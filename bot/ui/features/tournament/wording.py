"""The names and lines that a tournament's screens share."""

from collections.abc import Iterable
from itertools import groupby

from bot.tables.bracket import NOBODY, rounds_after
from bot.tables.players import FORGOTTEN, Player
from bot.tables.tournament import Tournament
from bot.ui.kit.text import distinct_players, name_of, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.match import round_name
from bot.words import _


def game_and_target(tournament: Tournament, game: GameKind) -> str:
    return _("{game} to {target}", game=game.heading, target=tournament.options.target)


def players_by_seed(tournament: Tournament) -> dict[int, Player]:
    """Return everyone who started, under names that do not look alike."""
    seeds, known = range(1, tournament.seeds + 1), tournament.by_seed
    players = (Player(*known[seed][:2]) if seed in known else FORGOTTEN for seed in seeds)
    return dict(zip(seeds, distinct_players(players), strict=True))


def names_by_seed(tournament: Tournament) -> dict[int | None, str]:
    """Return escaped names, with a mark for a side that is not known yet and one for a side that stays empty."""
    names: dict[int | None, str] = {seed: name_of(player) for seed, player in players_by_seed(tournament).items()}
    return names | {None: "…", NOBODY: "✕"}


def versus(top: str, bottom: str) -> str:
    # Translators: the two players of a match. Keep it short.
    return _("{one} vs {other}", one=top, other=bottom)


def by_round(lines: Iterable[tuple[int, str]]) -> str:
    """Stack lines, each given with its match's number, under the names of their rounds."""
    rounds = groupby(lines, key=lambda line: rounds_after(line[0]))
    return stacked(*(stacked(small(round_name(later)), *(text for _match, text in group)) for later, group in rounds))
