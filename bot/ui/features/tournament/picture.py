"""Draws a bracket as a picture: a column for each round, with the names of those who reached it."""

from functools import cache
from typing import NamedTuple

from bot.tables.bracket import FINAL, matches_of_round, rounds_after
from bot.tables.tournament import Tournament
from bot.ui.features.tournament.wording import players_by_seed
from bot.ui.kit.canvas import GRID, INK, NOTE, PANEL, PLOT, SEAT_COLOURS, Box, Canvas, Colour, legible
from bot.ui.kit.text import plain_name
from bot.words import _

# A phone shows an embed's image about 270 wide: a third of these sizes.
_WIDTH, _MARGIN, _GAP = 800, 12, 16
_ONE_SIDED_ROUNDS = 4  # a larger bracket has its halves left and right of the final
_THROUGH, _GOLD = SEAT_COLOURS[0], SEAT_COLOURS[2]
_BEATEN = (150, 154, 168)


class _Layout(NamedTuple):
    """Places each name. A place has the number of the match that is won to reach it, as in the bracket's heap."""

    rounds: int

    @property
    def two_sided(self) -> bool:
        return self.rounds > _ONE_SIDED_ROUNDS

    @property
    def row(self) -> int:
        return 36 if self.rounds >= _ONE_SIDED_ROUNDS else 56

    @property
    def column(self) -> float:
        return (_WIDTH - 2 * _MARGIN + _GAP) / min(self.rounds, _ONE_SIDED_ROUNDS)

    @property
    def size(self) -> tuple[int, int]:
        columns, rows = (
            (2 * self.rounds - 1, 2 ** (self.rounds - 1)) if self.two_sided else (self.rounds, 2**self.rounds)
        )
        return round(columns * self.column - _GAP + 2 * _MARGIN), max(rows, 5) * self.row + 2 * _MARGIN

    def box(self, place: int) -> Box:
        (width, height), depth = self.size, rounds_after(place)
        column, down = self.rounds - max(depth, 1), (place - 2**depth + 0.5) / 2**depth
        left = _MARGIN + column * self.column
        if self.two_sided and depth > 1:
            left, down = left if down < 0.5 else width - left - self.column + _GAP, 2 * down % 1
        elif self.two_sided:
            down = 0.5 + (down - 0.5) / 3
        y = _MARGIN + down * (height - 2 * _MARGIN)
        return Box(left, y - self.row / 2 + 2, left + self.column - _GAP, y + self.row / 2 - 2)


def draw_bracket(tournament: Tournament, most_rounds: int) -> bytes:
    """Draw the last rounds of a tournament as a PNG. The champion stands between the finalists."""
    bracket = tournament.bracket
    out = tournament.withdrawn | {seed for seed in tournament.by_seed if bracket.place(seed)}
    layout = _Layout(min(bracket.rounds, most_rounds))
    canvas, text_size = Canvas(*layout.size), 29 if layout.rounds >= _ONE_SIDED_ROUNDS else 34
    players = players_by_seed(tournament)

    @cache
    def name_of(seed: int) -> str:
        # Translators: stands for a name that the picture's font lacks. A seed is a rank in a tournament's draw.
        return legible(plain_name(players[seed])) or _("Seed {seed}", seed=seed)

    def label(place: int, seed: int | None, fill: Colour, ink: Colour) -> None:
        box = layout.box(place)
        canvas.box(box, fill, radius=8)
        if seed:
            name = canvas.shortened(name_of(seed), text_size, box.right - box.left - 14)
            canvas.text((box.left + 8, (box.top + box.bottom) / 2 - 1), name, text_size, ink, "lm")

    for match in (match for later in reversed(range(layout.rounds)) for match in matches_of_round(later)):
        winner = bracket.winner(match)
        for place, seed in enumerate(bracket.sides(match), 2 * match):
            if not bracket.is_bye(match):
                _join(canvas, layout.box(place), layout.box(match), _THROUGH if seed and seed == winner else GRID)
                beaten = seed in out if tournament.live else seed != winner
                label(place, seed, PLOT, _BEATEN if beaten else INK)
    if bracket.rounds > layout.rounds:
        corner = (layout.size[0] - _MARGIN, _MARGIN + layout.row / 2)
        canvas.text(corner, _("The last {count}", count=2**layout.rounds), text_size, NOTE, "rm")
    champion = bracket.winner(FINAL)
    label(FINAL, champion, _GOLD if champion else PLOT, PANEL)
    return canvas.png()


def _join(canvas: Canvas, start: Box, end: Box, colour: Colour) -> None:
    """Draw the line from a player's place to the one that the match's winner takes."""
    y, end_y = (start.top + start.bottom) / 2, (end.top + end.bottom) / 2
    if start.left == end.left:
        x = (start.left + start.right) / 2
        canvas.line([(x, y), (x, end_y)], 3, colour)
    else:
        x, end_x = (start.right, end.left) if start.left < end.left else (start.left, end.right)
        canvas.line([(x, y), ((x + end_x) / 2, y), ((x + end_x) / 2, end_y), (end_x, end_y)], 3, colour)
