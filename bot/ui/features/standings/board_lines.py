"""Formats the lines of a board: a rank, figures in aligned columns, and a name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.storage.standings.boards import Board, Standing
from bot.storage.standings.ranking import SETTLED_CHOICES, Sort
from bot.tables.players import Person
from bot.ui.kit.text import distinct_names, escape, medal, percent, rating, signed
from bot.words import Message, _, number

_NOTHING = "–"
_UNRANKED = f"`{_NOTHING:>2}`"


class Column(NamedTuple):
    """Holds a column's heading, and the function that formats a person's figure for it."""

    heading: str
    figure: Callable[[Standing], str]  # empty for someone who has none


def _rating(standing: Standing) -> str:
    return "" if standing.rating is None else rating(standing.rating)


def _accuracy(standing: Standing) -> str:
    unsure = "?" * (standing.choices < SETTLED_CHOICES)
    return "" if standing.accuracy is None else percent(standing.accuracy) + unsure


def _wins_and_games(standing: Standing) -> str:
    return f"{number(standing.wins_vs_people)}/{number(standing.games_vs_people)}" if standing.games_vs_people else ""


RATING = Column(Message("rating"), _rating)
# Translators: heads a column of changes in rating, such as "+12".
GAIN = Column(Message("change"), lambda standing: "" if standing.rating is None else signed(standing.rating_gain))
# Translators: heads a column such as "2/3": two wins in three games that had another person in them.
WINS = Column(Message("wins/games against people"), _wins_and_games)
# Translators: heads a column such as "2/3": two wins in three parties.
PARTY_WINS = Column(Message("wins/parties"), _wins_and_games)
# Translators: heads a column such as "2/3": two wins in three tournaments.
TOURNAMENT_WINS = Column(Message("wins/tournaments"), _wins_and_games)
BEST_TURN = Column(Message("best turn"), lambda standing: number(standing.best_turn))
ACCURACY = Column(Message("accuracy"), _accuracy)


def board_lines(
    standings: Sequence[Standing], shown: Sequence[Column], sort: Sort, names: Mapping[int, str], asker: int
) -> Iterator[str]:
    """Yield a line for each standing, with the asker's own marked."""
    cells = [[column.figure(standing) or _NOTHING for column in shown] for standing in standings]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    gap = " " if len(shown) > 2 else "  "
    for standing, row in zip(standings, cells, strict=True):
        figures = gap.join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)).replace(" ", "\u00a0")
        name = f"**{names[asker]}**\u00a0◂" if standing.user_id == asker else names[standing.user_id]
        if sort in (Sort.RATING, Sort.WINS) and not standing.games_vs_people:
            score = f"{number(standing.wins)}/{number(standing.games)}"
            # Translators: for someone who has no rank, since they have only played computers. {score} is such as "2/3".
            solo = _("{score} against computers", score=score)
            yield f"{_UNRANKED} {name} · {solo}"
        else:
            yield f"{_rank_label(standing, sort)} `{figures}` {name}"


def people_on(boards: Iterable[Board]) -> list[Person]:
    """Return everyone whom these boards show, the asker included."""
    return [Person(row.user_id, row.name) for board in boards for row in (*board.page, board.own) if row]


def board_names(people: Iterable[Person]) -> dict[int, str]:
    """Return each person's escaped name by user id.

    People with the same name are numbered in order of id, so that "Sam (2)" is the same person on every board.
    """
    names = dict(sorted(people))
    return dict(zip(names, map(escape, distinct_names(names.values())), strict=True))


def _rank_label(standing: Standing, sort: Sort) -> str:
    """Format a rank as a medal or a number. A medal takes a real result, such as a win, besides a top rank.

    Someone who lacks the figure that the board is sorted by has no rank.
    """
    earned = {
        Sort.RATING: standing.rating is not None and standing.wins_vs_people > 0,
        Sort.WINS: standing.wins_vs_people > 0,
        Sort.BEST_TURN: standing.best_turn > 0,
        Sort.ACCURACY: standing.choices >= SETTLED_CHOICES,
    }[sort]
    if earned:
        return medal(standing.rank)
    # No wins is no figure, or all 29 losers of one party would be ranked second.
    figure = {Sort.RATING: standing.rating, Sort.ACCURACY: standing.accuracy}.get(sort)
    return _UNRANKED if figure is None else f"`{standing.rank:>2}`"
