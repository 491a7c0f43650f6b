"""Draws the review's chart of each player's win chance through a game.

Two players share one line that swings towards whoever is ahead. More players get a small plot each, because crossing
lines cannot be told apart on a phone. Either way, position and labels say whose chance is whose.
"""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.words import _, percentage, pgettext

# Discord fits an embed's image into 400 × 300, and a phone shows it about 270 wide: a third of these sizes.
WIDTH, HEIGHT = 800, 600
_MARGIN = 24
_GUTTER = 28
_NAME_SIZE = 34
_NOTE_SIZE = 30
_BADGE_RADIUS = 21
_LABEL_HEIGHT = 52
_HEADER_HEIGHT = 62
_AXIS_WIDTH = 92
_LONGEST_NAME = 64  # normalising can make Discord's 32 characters several times as many
_KEPT_ENDING = 3  # letters kept at the end of a shortened name
_POINT_SPACING = 4  # pixels; closer points blur into a blot
_OVERSAMPLING = 2  # Pillow does not anti-alias shapes, so they are drawn large and reduced

_Colour = tuple[int, int, int]
_Point = tuple[float, float]

_PANEL = (30, 31, 38)
_PLOT = (45, 47, 57)
_GRID = (122, 126, 142)
_NOTE = (190, 194, 206)
_INK = (250, 250, 252)
_SEAT_COLOURS = (
    (255, 143, 177),
    (102, 194, 255),
    (255, 205, 84),
    (112, 219, 152),
    (192, 163, 255),
    (255, 160, 102),
    (94, 222, 222),
    (205, 222, 110),
)


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def y(self, chance: float) -> float:
        return self.bottom - chance * (self.bottom - self.top)


class _Player(NamedTuple):
    number: int
    name: str
    colour: _Colour
    chances: Sequence[float]


def draw_chart(curve: Sequence[Sequence[float]], names: Sequence[str]) -> bytes:
    """Draw `curve[moment][seat]`, a win chance from 0 to 1, as a PNG.

    A seat that ends on 1 is marked as the winner. It is safe to call from several threads at once.
    """
    if not 2 <= len(names) <= len(_SEAT_COLOURS):
        raise ValueError(f"A chart needs 2 to {len(_SEAT_COLOURS)} players, not {len(names)}")
    if len(curve) < 2 or any(len(moment) != len(names) for moment in curve):
        raise ValueError("A chart needs at least two moments, each with one chance per player")
    players = [
        _Player(seat + 1, legible_name(name, seat), _SEAT_COLOURS[seat], [moment[seat] for moment in curve])
        for seat, name in enumerate(names)
    ]
    canvas = _Canvas()
    if len(players) == 2:
        _draw_two_players(canvas, *players)
    else:
        _draw_small_plots(canvas, players)
    return canvas.png()


def legible_name(name: str, seat: int) -> str:
    """Return a name without the symbols that the chart's font lacks, or "Seat N" if it lacks a letter."""
    font = _font(_NAME_SIZE)
    missing_glyph = _glyph(font, "\uffff")
    kept = []
    # Normalising turns styled letters into plain ones, and joins accents to their letters.
    for character in unicodedata.normalize("NFKC", name)[:_LONGEST_NAME]:
        if character.isspace():
            kept.append(" ")
        elif character.isprintable() and _glyph(font, character) != missing_glyph:
            kept.append(character)
        elif character.isalpha():
            return _("Seat {seat}", seat=seat + 1)
    spelled = " ".join("".join(kept).split())
    return spelled if any(character.isalnum() for character in spelled) else _("Seat {seat}", seat=seat + 1)


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Load the chart's font with Pillow's basic layout, which every build has, so that charts look alike."""
    return ImageFont.truetype(BytesIO(_font_file()), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _font_file() -> bytes:
    return (files(__package__) / "font" / "NotoSans-Subset.ttf").read_bytes()


def _glyph(font: ImageFont.FreeTypeFont, character: str) -> bytes:
    """Render a character to pixels, for comparison with the font's missing-glyph box."""
    image = Image.new("L", (2 * _NAME_SIZE, 2 * _NAME_SIZE))
    ImageDraw.Draw(image).text((0, 0), character, 255, font)
    return image.tobytes()


class _Canvas:
    """Draws anti-aliased shapes in the finished chart's coordinates. Each has its own fonts, for thread safety."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (WIDTH * _OVERSAMPLING, HEIGHT * _OVERSAMPLING), _PANEL)
        self._draw = ImageDraw.Draw(self._image)
        self._fonts = {size: _font(size * _OVERSAMPLING) for size in (_NAME_SIZE, _NOTE_SIZE)}

    def text(self, at: _Point, text: str, size: int, colour: _Colour, anchor: str = "lm", bold: bool = False) -> None:
        self._draw.text(_enlarged(at), text, colour, self._fonts[size], anchor, stroke_width=1 if bold else 0)

    def text_width(self, text: str, size: int) -> float:
        return self._draw.textlength(text, self._fonts[size]) / _OVERSAMPLING

    def box(self, box: _Box, colour: _Colour, radius: float = 0) -> None:
        corners = (_enlarged((box.left, box.top)), _enlarged((box.right, box.bottom)))
        self._draw.rounded_rectangle(corners, radius * _OVERSAMPLING, colour)

    def disc(self, centre: _Point, radius: float, colour: _Colour) -> None:
        self._draw.circle(_enlarged(centre), radius * _OVERSAMPLING, colour)

    def area(self, points: Sequence[_Point], baseline: float, colour: _Colour) -> None:
        outline = [(points[0][0], baseline), *points, (points[-1][0], baseline)]
        self._draw.polygon([_enlarged(point) for point in outline], colour)

    def line(self, points: Sequence[_Point], width: int, colour: _Colour) -> None:
        self._draw.line([_enlarged(point) for point in points], colour, width * _OVERSAMPLING)
        for point in points:  # rounds the ends as well as the joints, which Pillow's own option does not
            self.disc(point, (width - 0.5) / 2, colour)

    def png(self) -> bytes:
        file = BytesIO()
        self._image.reduce(_OVERSAMPLING).save(file, "PNG", compress_level=3)
        return file.getvalue()


def _enlarged(point: _Point) -> _Point:
    return point[0] * _OVERSAMPLING, point[1] * _OVERSAMPLING


def _draw_two_players(canvas: _Canvas, upper: _Player, lower: _Player) -> None:
    left, right = _MARGIN + _AXIS_WIDTH, WIDTH - _MARGIN
    plot = _Box(left, _HEADER_HEIGHT + _LABEL_HEIGHT + 16, right, HEIGHT - _LABEL_HEIGHT - _MARGIN)
    _draw_header(canvas, _("Win chance"), _("first roll to last"))
    _draw_label(canvas, upper, left, right, plot.top - 34)
    _draw_label(canvas, lower, left, right, plot.bottom + 34)
    for height, chance in ((0.97, 1), (0.5, 0.5), (0.03, 1)):
        canvas.text((left - 14, plot.y(height)), percentage(chance), _NOTE_SIZE, _NOTE, "rm")

    points, even = _trace(upper.chances, plot), plot.y(0.5)
    split = _with_crossings(points, even)
    canvas.box(plot, _PLOT)
    canvas.area([(x, min(y, even)) for x, y in split], even, _shade(upper.colour, 0.7))
    canvas.area([(x, max(y, even)) for x, y in split], even, _shade(lower.colour, 0.7))
    _draw_halfway(canvas, plot)
    canvas.line(points, 5, _INK)
    canvas.disc(points[-1], 9, _INK)


def _draw_small_plots(canvas: _Canvas, players: Sequence[_Player]) -> None:
    _draw_header(canvas, _("Estimated win chance"), _("dashes mark {half}", half=percentage(0.5)))
    columns = 1 if len(players) == 3 else 2
    width = (WIDTH - 2 * _MARGIN + _GUTTER) / columns
    height = (HEIGHT - _HEADER_HEIGHT - _MARGIN / 2) / math.ceil(len(players) / columns)
    for seat, player in enumerate(players):
        row, column = divmod(seat, columns)
        left, top = _MARGIN + column * width, _HEADER_HEIGHT + row * height
        plot = _Box(left, top + _LABEL_HEIGHT, left + width - _GUTTER, top + height - 8)
        _draw_label(canvas, player, plot.left, plot.right, top + _LABEL_HEIGHT / 2)
        points = _trace(player.chances, plot)
        canvas.box(plot, _PLOT)
        canvas.area(points, plot.bottom, _shade(player.colour, 0.4))
        _draw_halfway(canvas, plot)
        canvas.line(points, 5, player.colour)


def _draw_header(canvas: _Canvas, title: str, note: str) -> None:
    baseline = 46
    canvas.text((_MARGIN, baseline), title, _NAME_SIZE, _INK, "ls", bold=True)
    if canvas.text_width(title, _NAME_SIZE) + _GUTTER + canvas.text_width(note, _NOTE_SIZE) <= WIDTH - 2 * _MARGIN:
        canvas.text((WIDTH - _MARGIN, baseline), note, _NOTE_SIZE, _NOTE, "rs")


def _draw_label(canvas: _Canvas, player: _Player, left: float, right: float, y: float) -> None:
    centre = (left + _BADGE_RADIUS, y)
    canvas.disc(centre, _BADGE_RADIUS, player.colour)
    canvas.text(centre, str(player.number), _NAME_SIZE, _PANEL, "mm", bold=True)
    if player.chances[-1] >= 1:
        won = pgettext("a short tag on the chart", "won")
        tag = _Box(right - canvas.text_width(won, _NOTE_SIZE) - 18, y - 18, right, y + 18)
        canvas.box(tag, _INK, radius=10)
        canvas.text(((tag.left + tag.right) / 2, y - 3), won, _NOTE_SIZE, _PANEL, "mm", bold=True)
        right = tag.left - 8
    left += 2 * _BADGE_RADIUS + 10
    canvas.text((left, y), _shortened(canvas, player.name, right - left), _NAME_SIZE, _INK)


def _shortened(canvas: _Canvas, name: str, room: float) -> str:
    """Shorten a name to fit `room` pixels. Cut the middle, since names that begin alike differ at the end."""
    whole = name.removesuffix("...")  # a name that was already shortened: NFKC turns "…" into "..."
    shown, start, end = name, whole[:-_KEPT_ENDING], whole[-_KEPT_ENDING:] if whole == name else ""
    while start and canvas.text_width(shown, _NAME_SIZE) > room:
        start = start[:-1].rstrip(" .")
        shown = f"{start}…{end.lstrip(' .')}"
    return shown


def _draw_halfway(canvas: _Canvas, plot: _Box) -> None:
    y = plot.y(0.5)
    for x in range(round(plot.left), round(plot.right), 20):
        canvas.box(_Box(x, y - 1, min(x + 10, plot.right), y + 1), _GRID)


def _shade(colour: _Colour, strength: float) -> _Colour:
    """Blend a colour into the plot's background. A `strength` of 1 gives the colour itself."""
    red, green, blue = (round(back + (front - back) * strength) for front, back in zip(colour, _PLOT, strict=True))
    return red, green, blue


def _trace(chances: Sequence[float], plot: _Box) -> list[_Point]:
    """Return the line's points. A long game is thinned to each stretch's high and low, so that no swing is lost."""
    last, width = len(chances) - 1, plot.right - plot.left
    stride = math.ceil(len(chances) * 2 * _POINT_SPACING / width)
    moments = {0, last}
    for start in range(0, last, stride):
        stretch = range(start, min(start + stride, last))
        moments |= {min(stretch, key=chances.__getitem__), max(stretch, key=chances.__getitem__)}
    return [(plot.left + width * moment / last, plot.y(chances[moment])) for moment in sorted(moments)]


def _with_crossings(points: Sequence[_Point], level: float) -> list[_Point]:
    """Add a point wherever the line crosses `level`, so that each side can be filled separately."""
    split = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if (y0 - level) * (y1 - level) < 0:
            split.append((x0 + (x1 - x0) * (level - y0) / (y1 - y0), level))
        split.append((x1, y1))
    return split
