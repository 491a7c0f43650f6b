"""Render the drawings in bot/ui/art/svg to the bot's PNGs and the contact sheet: python tools/render_art.py"""

from collections.abc import Mapping
from io import BytesIO
from itertools import combinations_with_replacement
from pathlib import Path

import resvg_py
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
SVG_FOLDER = ROOT / "bot/ui/art/svg"
PNG_FOLDER = ROOT / "bot/ui/art/png"
PARTS = SVG_FOLDER / "parts.svg"
CONTACT_SHEET = ROOT / "docs/images/art.png"

SIZE = 128
POSITIONS = ("jowler", "snouter", "trotter", "razorback", "plain", "dot")
# Opposite corners leave room for bigger pigs than side by side would.
PAIR_TRANSFORMS = ("scale(.52)", "translate(61.4 61.4) scale(.52)")

THEMES = (("#ffffff", "#313338"), ("#2b2d31", "#dbdee1"))  # Discord's light and dark: background, text
SHEET_ROWS = (("pig_",), ("die_", "trophy"), ("kept_", "chicken"), ("pair_",))
SHEET_COLUMNS = 8
SHEET_MARGIN = 16
CELL_WIDTH, CELL_HEIGHT = 152, 180
INLINE_SIZE = 22


def drawings() -> dict[str, str]:
    """Return the SVG of every picture by stem: the files, then each throw of two pigs."""
    drawn = {path.stem: path.read_text(encoding="utf-8") for path in sorted(SVG_FOLDER.glob("*.svg")) if path != PARTS}
    for first, second in combinations_with_replacement(POSITIONS, 2):
        drawn[f"pair_{first}_{second}"] = pair(drawn[f"pig_{first}"], drawn[f"pig_{second}"])
    return drawn


def pair(first: str, second: str) -> str:
    """Put two drawings in opposite corners of one frame."""
    placed = zip(PAIR_TRANSFORMS, (first, second), strict=True)
    return _frame("".join(f'<g transform="{transform}">{drawing}</g>' for transform, drawing in placed))


def render(drawing: str) -> Image.Image:
    """Render a drawing as a transparent square of emoji size."""
    # resvg follows no references to other files, so the shared parts go into the same document.
    document = _frame(PARTS.read_text(encoding="utf-8") + drawing.replace(f'href="{PARTS.name}#', 'href="#'))
    png = resvg_py.svg_to_bytes(svg_string=document, width=SIZE, height=SIZE, skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGBA")


def _frame(content: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIZE} {SIZE}">{content}</svg>'


def contact_sheet(images: Mapping[str, Image.Image]) -> Image.Image:
    """Lay out every picture at full and at inline size, on each of Discord's themes."""
    groups = [[stem for stem in images if stem.startswith(prefixes)] for prefixes in SHEET_ROWS]
    rows = [group[start : start + SHEET_COLUMNS] for group in groups for start in range(0, len(group), SHEET_COLUMNS)]
    width = SHEET_COLUMNS * CELL_WIDTH + 2 * SHEET_MARGIN
    theme_height = len(rows) * CELL_HEIGHT + 2 * SHEET_MARGIN
    sheet = Image.new("RGB", (width, theme_height * len(THEMES)))
    for theme, (background, ink) in enumerate(THEMES):
        top = theme * theme_height
        sheet.paste(background, (0, top, width, top + theme_height))
        for row, stems in enumerate(rows):
            for column, stem in enumerate(stems):
                corner = (SHEET_MARGIN + column * CELL_WIDTH, top + SHEET_MARGIN + row * CELL_HEIGHT)
                _draw_cell(sheet, corner, stem, images[stem], ink)
    return sheet


def _draw_cell(sheet: Image.Image, corner: tuple[int, int], stem: str, image: Image.Image, ink: str) -> None:
    left, top = corner[0] + (CELL_WIDTH - SIZE) // 2, corner[1]
    inline = image.resize((INLINE_SIZE, INLINE_SIZE), Image.Resampling.LANCZOS)
    sheet.paste(image, (left, top), image)
    sheet.paste(inline, (left, top + SIZE + 8), inline)
    caption = (left + INLINE_SIZE + 5, top + SIZE + 8 + INLINE_SIZE // 2)
    ImageDraw.Draw(sheet).text(caption, stem.removeprefix("pair_"), ink, ImageFont.load_default(12), anchor="lm")


def main() -> None:
    images = {stem: render(drawing) for stem, drawing in drawings().items()}
    for old in PNG_FOLDER.glob("*.png"):
        if old.stem not in images:
            old.unlink()
    for stem, image in images.items():
        image.save(PNG_FOLDER / f"{stem}.png", optimize=True)
    contact_sheet(images).save(CONTACT_SHEET, optimize=True)
    print(f"Wrote {len(images)} pictures to {PNG_FOLDER.relative_to(ROOT)}, and {CONTACT_SHEET.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
