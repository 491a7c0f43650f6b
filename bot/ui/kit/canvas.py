"""Draws shapes and text for pictures that are made while the bot runs, such as the review's chart."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

_PROBE_SIZE = 34  # of the letters that are compared to find those that the font lacks
_LONGEST_NAME = 64  # normalising can make Discord's 32 characters several times as many
_KEPT_ENDING = 3  # letters kept at the end of a shortened name
_OVERSAMPLING = 2  # Pillow does not anti-alias shapes, so they are drawn large and reduced

Colour = tuple[int, int, int]
Point = tuple[float, float]

PANEL = (30, 31, 38)
PLOT = (45, 47, 57)
GRID = (122, 126, 142)
NOTE = (190, 194, 206)
INK = (250, 250, 252)
SEAT_COLOURS = (
    (255, 143, 177),
    (102, 194, 255),
    (255, 205, 84),
    (112, 219, 152),
    (192, 163, 255),
    (255, 160, 102),
    (94, 222, 222),
    (205, 222, 110),
)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def y(self, chance: float) -> float:
        return self.bottom - chance * (self.bottom - self.top)


def legible(name: str) -> str | None:
    """Return a name without the symbols that the font lacks, or None if it lacks a letter or nothing is left."""
    font = _font(_PROBE_SIZE)
    missing_glyph = _glyph(font, "\uffff")
    kept = []
    # Normalising turns styled letters into plain ones, and joins accents to their letters.
    for character in unicodedata.normalize("NFKC", name)[:_LONGEST_NAME]:
        if character.isspace():
            kept.append(" ")
        elif character.isprintable() and _glyph(font, character) != missing_glyph:
            kept.append(character)
        elif character.isalpha():
            return None
    spelled = " ".join("".join(kept).split())
    return spelled if any(character.isalnum() for character in spelled) else None


def _font(size: int) -> ImageFont.FreeTypeFont:
    """Load the font with Pillow's basic layout, which every build has, so that pictures look alike."""
    return ImageFont.truetype(BytesIO(_font_file()), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _font_file() -> bytes:
    return (files(__package__) / "font" / "NotoSans-Subset.ttf").read_bytes()


def _glyph(font: ImageFont.FreeTypeFont, character: str) -> bytes:
    """Render a character to pixels, for comparison with the font's missing-glyph box."""
    image = Image.new("L", (2 * _PROBE_SIZE, 2 * _PROBE_SIZE))
    ImageDraw.Draw(image).text((0, 0), character, 255, font)
    return image.tobytes()


class Canvas:
    """Draws anti-aliased shapes in the finished picture's coordinates. Each has its own fonts, for thread safety."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _OVERSAMPLING, height * _OVERSAMPLING), PANEL)
        self._draw = ImageDraw.Draw(self._image)
        self._font = cache(lambda size: _font(size * _OVERSAMPLING))

    def text(self, at: Point, text: str, size: int, colour: Colour, anchor: str = "lm", bold: bool = False) -> None:
        self._draw.text(_enlarged(at), text, colour, self._font(size), anchor, stroke_width=1 if bold else 0)

    def text_width(self, text: str, size: int) -> float:
        return self._draw.textlength(text, self._font(size)) / _OVERSAMPLING

    def shortened(self, text: str, size: int, room: float) -> str:
        """Shorten a name to fit `room` pixels. Cut the middle, since names that begin alike differ at the end."""
        whole = text.removesuffix("...")  # a name that was already shortened: NFKC turns "…" into "..."
        shown, start, end = text, whole[:-_KEPT_ENDING], whole[-_KEPT_ENDING:] if whole == text else ""
        while start and self.text_width(shown, size) > room:
            start = start[:-1].rstrip(" .")
            shown = f"{start}…{end.lstrip(' .')}"
        return shown

    def box(self, box: Box, colour: Colour, radius: float = 0) -> None:
        corners = (_enlarged((box.left, box.top)), _enlarged((box.right, box.bottom)))
        self._draw.rounded_rectangle(corners, radius * _OVERSAMPLING, colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self._draw.circle(_enlarged(centre), radius * _OVERSAMPLING, colour)

    def area(self, points: Sequence[Point], baseline: float, colour: Colour) -> None:
        outline = [(points[0][0], baseline), *points, (points[-1][0], baseline)]
        self._draw.polygon([_enlarged(point) for point in outline], colour)

    def line(self, points: Sequence[Point], width: int, colour: Colour) -> None:
        self._draw.line([_enlarged(point) for point in points], colour, width * _OVERSAMPLING)
        for point in points:  # rounds the ends as well as the joints, which Pillow's own option does not
            self.disc(point, (width - 0.5) / 2, colour)

    def png(self) -> bytes:
        file = BytesIO()
        self._image.reduce(_OVERSAMPLING).save(file, "PNG", compress_level=3)
        return file.getvalue()


def _enlarged(point: Point) -> Point:
    return point[0] * _OVERSAMPLING, point[1] * _OVERSAMPLING
