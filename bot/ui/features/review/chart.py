"""Draws the review's chart of each player's win chance through a game.

Two players share one line that swings towards whoever is ahead. More players get a small plot each, because crossing
lines cannot be told apart on a phone. Either way, position and labels say whose chance is whose.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.ui.kit.canvas import GRID, INK, NOTE, PANEL, PLOT, SEAT_COLOURS, Box, Canvas, Colour, Point, legible
from bot.words import _, percentage, pgettext

# Discord fits an embed's image into 400 × 300, and a phone shows it about 270 wide: a third of these sizes.
WIDTH, HEIGHT = 800, 540
_MARGIN = 24
_GUTTER = 28
_NAME_SIZE = 34
_NOTE_SIZE = 30
_BADGE_RADIUS = 21
_LABEL_HEIGHT = 52
_HEADER_HEIGHT = 62
_AXIS_WIDTH = 92
_POINT_SPACING = 4  # pixels; closer points blur into a blot


class _Player(NamedTuple):
    number: int
    name: str
    colour: Colour
    chances: Sequence[float]


def draw_chart(curve: Sequence[Sequence[float]], names: Sequence[str]) -> bytes:
    """Draw `curve[moment][seat]`, a win chance from 0 to 1, as a PNG.

    A seat that ends on 1 is marked as the winner. It is safe to call from several threads at once.
    """
    if not 2 <= len(names) <= len(SEAT_COLOURS):
        raise ValueError(f"A chart needs 2 to {len(SEAT_COLOURS)} players, not {len(names)}")
    if len(curve) < 2 or any(len(moment) != len(names) for moment in curve):
        raise ValueError("A chart needs at least two moments, each with one chance per player")
    players = [
        _Player(seat + 1, legible_name(name, seat), SEAT_COLOURS[seat], [moment[seat] for moment in curve])
        for seat, name in enumerate(names)
    ]
    canvas = Canvas(WIDTH, HEIGHT)
    if len(players) == 2:
        _draw_two_players(canvas, *players)
    else:
        _draw_small_plots(canvas, players)
    return canvas.png()


def legible_name(name: str, seat: int) -> str:
    """Return a name as the chart's font can spell it, or else "Seat N"."""
    return legible(name) or _("Seat {seat}", seat=seat + 1)


def _draw_two_players(canvas: Canvas, upper: _Player, lower: _Player) -> None:
    left, right = _MARGIN + _AXIS_WIDTH, WIDTH - _MARGIN
    plot = Box(left, _HEADER_HEIGHT + _LABEL_HEIGHT + 16, right, HEIGHT - _LABEL_HEIGHT - _MARGIN)
    _draw_header(canvas, _("Win chance"), _("first roll to last"))
    _draw_label(canvas, upper, left, right, plot.top - 34)
    _draw_label(canvas, lower, left, right, plot.bottom + 34)
    for height, chance in ((0.97, 1), (0.5, 0.5), (0.03, 1)):
        canvas.text((left - 14, plot.y(height)), percentage(chance), _NOTE_SIZE, NOTE, "rm")

    points, even = _trace(upper.chances, plot), plot.y(0.5)
    split = _with_crossings(points, even)
    canvas.box(plot, PLOT)
    canvas.area([(x, min(y, even)) for x, y in split], even, _shade(upper.colour, 0.7))
    canvas.area([(x, max(y, even)) for x, y in split], even, _shade(lower.colour, 0.7))
    _draw_halfway(canvas, plot)
    canvas.line(points, 5, INK)
    canvas.disc(points[-1], 9, INK)


def _draw_small_plots(canvas: Canvas, players: Sequence[_Player]) -> None:
    _draw_header(canvas, _("Estimated win chance"), _("dashes mark {half}", half=percentage(0.5)))
    columns = 1 if len(players) == 3 else 2
    width = (WIDTH - 2 * _MARGIN + _GUTTER) / columns
    height = (HEIGHT - _HEADER_HEIGHT - _MARGIN / 2) / math.ceil(len(players) / columns)
    for seat, player in enumerate(players):
        row, column = divmod(seat, columns)
        left, top = _MARGIN + column * width, _HEADER_HEIGHT + row * height
        plot = Box(left, top + _LABEL_HEIGHT, left + width - _GUTTER, top + height - 8)
        _draw_label(canvas, player, plot.left, plot.right, top + _LABEL_HEIGHT / 2)
        points = _trace(player.chances, plot)
        canvas.box(plot, PLOT)
        canvas.area(points, plot.bottom, _shade(player.colour, 0.4))
        _draw_halfway(canvas, plot)
        canvas.line(points, 5, player.colour)


def _draw_header(canvas: Canvas, title: str, note: str) -> None:
    baseline = 46
    canvas.text((_MARGIN, baseline), title, _NAME_SIZE, INK, "ls", bold=True)
    if canvas.text_width(title, _NAME_SIZE) + _GUTTER + canvas.text_width(note, _NOTE_SIZE) <= WIDTH - 2 * _MARGIN:
        canvas.text((WIDTH - _MARGIN, baseline), note, _NOTE_SIZE, NOTE, "rs")


def _draw_label(canvas: Canvas, player: _Player, left: float, right: float, y: float) -> None:
    centre = (left + _BADGE_RADIUS, y)
    canvas.disc(centre, _BADGE_RADIUS, player.colour)
    canvas.text(centre, str(player.number), _NAME_SIZE, PANEL, "mm", bold=True)
    if player.chances[-1] >= 1:
        won = pgettext("a short tag on the chart", "won")
        tag = Box(right - canvas.text_width(won, _NOTE_SIZE) - 18, y - 18, right, y + 18)
        canvas.box(tag, INK, radius=10)
        canvas.text(((tag.left + tag.right) / 2, y - 3), won, _NOTE_SIZE, PANEL, "mm", bold=True)
        right = tag.left - 8
    left += 2 * _BADGE_RADIUS + 10
    canvas.text((left, y), canvas.shortened(player.name, _NAME_SIZE, right - left), _NAME_SIZE, INK)


def _draw_halfway(canvas: Canvas, plot: Box) -> None:
    y = plot.y(0.5)
    for x in range(round(plot.left), round(plot.right), 20):
        canvas.box(Box(x, y - 1, min(x + 10, plot.right), y + 1), GRID)


def _shade(colour: Colour, strength: float) -> Colour:
    """Blend a colour into the plot's background. A `strength` of 1 gives the colour itself."""
    red, green, blue = (round(back + (front - back) * strength) for front, back in zip(colour, PLOT, strict=True))
    return red, green, blue


def _trace(chances: Sequence[float], plot: Box) -> list[Point]:
    """Return the line's points. A long game is thinned to each stretch's high and low, so that no swing is lost."""
    last, width = len(chances) - 1, plot.right - plot.left
    stride = math.ceil(len(chances) * 2 * _POINT_SPACING / width)
    moments = {0, last}
    for start in range(0, last, stride):
        stretch = range(start, min(start + stride, last))
        moments |= {min(stretch, key=chances.__getitem__), max(stretch, key=chances.__getitem__)}
    return [(plot.left + width * moment / last, plot.y(chances[moment])) for moment in sorted(moments)]


def _with_crossings(points: Sequence[Point], level: float) -> list[Point]:
    """Add a point wherever the line crosses `level`, so that each side can be filled separately."""
    split = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if (y0 - level) * (y1 - level) < 0:
            split.append((x0 + (x1 - x0) * (level - y0) / (y1 - y0), level))
        split.append((x1, y1))
    return split
