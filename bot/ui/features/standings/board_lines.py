"""The lines of a board: figures in columns, with the one that ranks first, and then a name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.games.party import PARTY
from bot.storage.standings.boards import Board, Standing
from bot.storage.standings.ranking import SETTLED_CHOICES, Sort
from bot.tables.table import Person
from bot.ui.kit.text import distinct_names, escape, medal, percent, rating, signed
from bot.words import Message, number

_NOTHING = "–"


class Column(NamedTuple):
    heading: str
    figure: Callable[[Standing], str]  # empty for someone who has none


def _accuracy(standing: Standing) -> str:
    unsure = "?" * (standing.choices < SETTLED_CHOICES)
    return "" if standing.accuracy is None else percent(standing.accuracy) + unsure


def _record(standing: Standing) -> str:
    return f"{number(standing.wins_vs_people)}/{number(standing.games_vs_people)}" if standing.games_vs_people else ""


_RATING = Column(Message("rating"), lambda standing: "" if standing.rating is None else rating(standing.rating))
# Translators: heads a column of changes in rating, such as "+12".
_GAIN = Column(Message("change"), lambda standing: "" if standing.rating is None else signed(standing.rating_gain))
# Translators: heads a column such as "2/3": two wins in three games that had another person in them.
_WINS = Column(Message("wins/games against people"), _record)
# Translators: heads a column such as "2/3": two wins in three parties.
_PARTY_WINS = Column(Message("wins/parties"), _record)
_BEST_TURN = Column(Message("best turn"), lambda standing: number(standing.best_turn))
_ACCURACY = Column(Message("accuracy"), _accuracy)


def columns(kind: str, sort: Sort, *, with_gain: bool) -> Sequence[Column]:
    if kind == PARTY:
        return (_BEST_TURN, _PARTY_WINS) if sort is Sort.BEST_TURN else (_PARTY_WINS,)
    return {
        Sort.RATING: (_RATING, _GAIN, _WINS) if with_gain else (_RATING, _WINS),
        Sort.WINS: (_WINS, _RATING),
        Sort.BEST_TURN: (_BEST_TURN, _WINS),
        Sort.ACCURACY: (_ACCURACY, _WINS),
    }[sort]


def board_lines(
    standings: Sequence[Standing], shown: Sequence[Column], sort: Sort, names: Mapping[int, str], asker: int
) -> Iterator[str]:
    cells = [[column.figure(standing) or _NOTHING for column in shown] for standing in standings]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    gap = " " if len(shown) > 2 else "  "
    for standing, row in zip(standings, cells, strict=True):
        figures = gap.join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)).replace(" ", "\u00a0")
        name = f"**{names[asker]}**\u00a0◂" if standing.user_id == asker else names[standing.user_id]
        yield f"{_place(standing, sort)} `{figures}` {name}"


def people_on(boards: Iterable[Board]) -> list[Person]:
    return [Person(row.user_id, row.name) for board in boards for row in (*board.page, board.own) if row]


def board_names(people: Iterable[Person]) -> dict[int, str]:
    """Escaped. Namesakes are numbered by their ids, so that "Sam (2)" is the same person on every board."""
    names = dict(sorted(people))
    return dict(zip(names, map(escape, distinct_names(names.values())), strict=True))


def _place(standing: Standing, sort: Sort) -> str:
    """A medal has to be earned: the least unlucky of those who have won nothing gets a number."""
    place = standing.rank or standing.place
    earned = {
        Sort.RATING: standing.rating is not None and standing.wins_vs_people > 0,
        Sort.WINS: standing.wins_vs_people > 0,
        Sort.BEST_TURN: standing.best_turn > 0,
        Sort.ACCURACY: standing.choices >= SETTLED_CHOICES,
    }[sort]
    if sort is Sort.WINS and not earned:  # after one party of thirty, twenty-nine would be second
        return f"`{_NOTHING:>2}`"
    return medal(place) if earned else f"`{place:>2}`"
