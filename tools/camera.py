"""Measure and photograph any message in the demo's page, at a phone's width and a desktop's. See docs/art.md."""

import shutil
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image
from playwright.async_api import Browser, Page, async_playwright

from bot.demo import PEOPLE, Demo, open_demo
from bot.demo.view import describe_message, describe_server
from bot.demo.web import serve_page
from bot.runtime.config import Settings, cache_folder
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import Screen

PHONE, DESKTOP = 390, 1100
PAGE_HEIGHT = 2000
GAP = 24
# Without a graphics card, Chromium would imitate one, at some cost.
CHROMIUM_FLAGS = ("--disable-gpu", "--disable-software-rasterizer")
MEASURE = (Path(__file__).parent / "measure.js").read_text()


class Box(NamedTuple):
    """Gives the size and position of a button or a menu, from the message's top left corner."""

    label: str
    x: float
    y: float
    width: float
    height: float


class Layout(NamedTuple):
    height: float
    controls: Sequence[Box]
    cut_off: Sequence[str]  # each text that is clipped, or sticks out sideways


class Camera:
    """Measures and photographs subjects. A subject is a Screen, or any message in the demo, private or not."""

    def __init__(self, demo: Demo, address: str, browser: Browser, scale: float) -> None:
        self.demo = demo
        self.gallery: Gallery = demo.services.gallery
        self._address, self._browser, self._scale = address, browser, scale
        self._pages: dict[int, Page] = {}

    def introduce(self, people: Iterable[Any]) -> None:
        """Add people to the server, so that mentions show their names. Each needs a `user_id` and a `name`."""
        for person in people:
            if person.user_id and person.user_id not in self.demo.user_names():
                self.demo.add_member(person.name, person.user_id)

    async def measure(self, subject: Any, width: int = PHONE) -> Layout:
        return (await self.measure_each([subject], width))[0]

    async def measure_each(self, subjects: Sequence[Any], width: int = PHONE) -> list[Layout]:
        """Measure many subjects at once, which is much quicker."""
        async with self._showing(subjects, width) as (_page, layouts):
            return layouts

    async def photograph(self, subject: Any, width: int = PHONE) -> Image.Image:
        async with self._showing([subject], width) as (page, _layouts):
            return Image.open(BytesIO(await page.locator("article").screenshot()))

    async def save(self, path: Path | str, *subjects: Any, widths: Sequence[int] = (PHONE,)) -> None:
        """Save one picture of all the subjects, side by side."""
        side_by_side([await self.photograph(each, width) for each in subjects for width in widths]).save(path)

    @asynccontextmanager
    async def _showing(self, subjects: Sequence[Any], width: int) -> AsyncIterator[tuple[Page, list[Layout]]]:
        demo = self.demo
        page = await self._page(width)
        sent = [await demo.post(each) if isinstance(each, Screen) else each for each in subjects]
        messages = [describe_message(demo.message(message.id)) for message in sent]
        found = await page.evaluate(MEASURE, {"server": describe_server(demo, 0), "messages": messages})
        yield page, [Layout(f["height"], [Box(**box) for box in f["controls"]], f["cutOff"]) for f in found]
        for subject, message in zip(subjects, sent, strict=True):
            if message is not subject:
                await message.delete()

    async def _page(self, width: int) -> Page:
        if width not in self._pages:
            page = await self._browser.new_page(
                viewport={"width": width, "height": PAGE_HEIGHT}, device_scale_factor=self._scale
            )
            await page.route("**/app.js", lambda route: route.abort())  # or the page would show the live channel
            await page.goto(self._address)
            self._pages[width] = page
        return self._pages[width]


@asynccontextmanager
async def open_camera(
    names: Sequence[str] = PEOPLE, *, scale: float = 1, cache: Path | None = None, paused: bool = True
) -> AsyncIterator[Camera]:
    """Start the demo, with computers that move at once, and one browser for any number of shots."""
    settings = Settings(computer_delay=0, cache_folder=cache or cache_folder())
    async with (
        async_playwright() as playwright,
        open_demo(settings, names, paused=paused) as demo,
        serve_page(demo) as address,
    ):
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        yield Camera(demo, address, browser, scale)
        await browser.close()


def side_by_side(images: Sequence[Image.Image]) -> Image.Image:
    size = (sum(image.width + GAP for image in images) + GAP, max(image.height for image in images) + 2 * GAP)
    sheet, left = Image.new("RGB", size, images[0].convert("RGB").getpixel((1, 1))), GAP
    for image in images:
        sheet.paste(image, (left, GAP))
        left += image.width + GAP
    return sheet
