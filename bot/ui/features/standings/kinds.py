"""Lists the kinds of board: a rated one for each game, one for party wins and one for tournament wins."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from bot.games.party import PARTY
from bot.storage.standings.boards import Career
from bot.storage.standings.ranking import TOURNAMENT, Sort
from bot.tables.refusals import Refusal
from bot.ui.features.standings import career_lines as lines
from bot.ui.features.standings.board_kind import BoardKind, GameBoard
from bot.ui.features.standings.board_lines import (
    ACCURACY,
    BEST_TURN,
    GAIN,
    PARTY_WINS,
    RATING,
    TOURNAMENT_WINS,
    WINS,
    Column,
)
from bot.ui.kit.screen import GOLD
from bot.ui.presenters.game_kind import GameKinds
from bot.words import Message, _, ngettext

K = TypeVar("K", bound=BoardKind)


class RatedBoard(GameBoard):
    """Ranks the players of a turn-based game, by rating unless another sort is asked for."""

    sorts = (Sort.RATING, Sort.WINS, Sort.BEST_TURN, Sort.ACCURACY)
    rated = True

    def columns(self, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
        return {
            Sort.RATING: (RATING, GAIN, WINS) if with_gain else (RATING, WINS),
            Sort.WINS: (WINS, RATING),
            Sort.BEST_TURN: (BEST_TURN, WINS),
            Sort.ACCURACY: (ACCURACY, WINS),
        }[sort]

    def tell_win(self, winner: str) -> str:
        return _("{winner} won", winner=winner)

    def career_lines(self, career: Career, head_to_head: str, *, brief: bool) -> Iterator[str]:
        yield lines.rating_line(career)
        yield "" if brief else lines.trend_line(career)
        yield lines.form_line(career)
        yield lines.all_time_heading(career)
        wins = list(lines.win_lines(career))
        yield from wins[:1] if brief else wins
        yield head_to_head
        if not brief:
            yield from lines.personal_records(self.game, career)


class PartyBoard(GameBoard):
    """Ranks party players by wins. A party has no rating, accuracy or head-to-head."""

    sorts = (Sort.WINS, Sort.BEST_TURN)
    rated = False

    def columns(self, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
        return (BEST_TURN, PARTY_WINS) if sort is Sort.BEST_TURN else (PARTY_WINS,)

    def tell_win(self, winner: str) -> str:
        return _("{winner} won a party", winner=winner)

    def career_lines(self, career: Career, head_to_head: str, *, brief: bool) -> Iterator[str]:
        yield lines.rank_by_wins(career)
        yield lines.all_time_heading(career)
        games, wins = career.standing.games, career.standing.wins
        yield ngettext("Won **{wins}** of {count} party", "Won **{wins}** of {count} parties", games, wins=wins)

    def trophy(self, career: Career) -> str:
        wins = career.standing.wins
        return ngettext("🏆 **{count}** party won", "🏆 **{count}** parties won", wins) if wins else ""


class TournamentBoard(BoardKind):
    """Ranks people by the tournaments that they won, in any game. The matches count on their game's board."""

    key = TOURNAMENT
    title = Message("Tournaments")
    icon = "🏆"
    colour = GOLD
    command = "/tournament start"
    sorts = (Sort.WINS,)
    rated = False

    def columns(self, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
        return (TOURNAMENT_WINS,)

    def career_lines(self, career: Career, head_to_head: str, *, brief: bool) -> Iterator[str]:
        yield lines.rank_by_wins(career)
        yield lines.all_time_heading(career)
        games, wins = career.standing.games, career.standing.wins
        yield ngettext(
            "Won **{wins}** of {count} tournament", "Won **{wins}** of {count} tournaments", games, wins=wins
        )

    def trophy(self, career: Career) -> str:
        wins = career.standing.wins
        return ngettext("🏆 **{count}** tournament won", "🏆 **{count}** tournaments won", wins) if wins else ""


def game_boards(games: GameKinds, key: str = "") -> list[GameBoard]:
    """Return the board of every kind of game, or only the one with this key. Raise Refusal if the key is unknown."""
    every: list[GameBoard] = [RatedBoard(game, f"/{game.key} start") for game in games.values()]
    with suppress(KeyError):  # a catalog need not have parties
        every.append(PartyBoard(games[PARTY], "/pigs party"))
    return _chosen(every, key)


def board_kinds(games: GameKinds, key: str = "") -> list[BoardKind]:
    """Do `game_boards`, but with the board of tournaments too."""
    return _chosen([*game_boards(games), TournamentBoard()], key)


def _chosen(every: Sequence[K], key: str) -> list[K]:
    if chosen := [kind for kind in every if key in ("", kind.key)]:
        return chosen
    raise Refusal(_("I don't know that game."))
