"""Photograph the real bot in the demo: python tools/screenshots.py [--every-screen FOLDER]

The dice secrets are fixed, so the same games are played each time.
"""

import argparse
import asyncio
import hashlib
import itertools
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PIL import Image
from playwright.async_api import Page, async_playwright

from bot import catalog
from bot.config import Settings, cache_folder
from bot.demo import Demo, open_demo
from bot.games.rules import default_house
from bot.strategy.cache import SolutionCache, wait_until_ready

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
WIDTHS = {"phone": 390, "desktop": 1100}
CROWD = ("Ann", "Bob", "Cleo", "Dev", "Maximiliana von Hohenzollern", "W" * 32, "**bold** @everyone [x](y)", "龘" * 32)
IN_THE_README = ("pigs", "chickens", "review")
GAP = 24


class Shoot:
    def __init__(self, demo: Demo, pages: dict[str, Page]) -> None:
        self.demo = demo
        self.pages = pages
        self.ann = demo.people[0]
        self.taken: dict[tuple[str, str], Image.Image] = {}

    @property
    def pad(self) -> Any:
        return next(m for m in reversed(self.demo.channel.history()) if m.embeds and " to " in m.embeds[0].title)

    def label(self, start: str) -> str | None:
        controls = (control for row in self.pad.components for control in row.children)
        return next((c.label for c in controls if getattr(c, "label", "").startswith(start) and not c.disabled), None)

    async def snap(self, name: str, message_id: int | None = None) -> None:
        await self.demo.preview.refresh()
        for width, page in self.pages.items():
            await page.wait_for_timeout(1200)
            await page.wait_for_function("() => [...document.images].every(image => !image.alt || image.naturalWidth)")
            message = page.locator(f'article.channel-message[data-message-id="{message_id or self.pad.id}"]')
            self.taken[name, width] = Image.open(BytesIO(await message.screenshot()))

    async def command(self, name: str, command: str, **options: object) -> None:
        await self.snap(name, (await self.ann.slash(self.demo.channel, command, **options)).response.id)

    async def seat(self, command: str, guests: Sequence[Any], computers: int, **options: object) -> None:
        await self.ann.slash(self.demo.channel, command, **options)
        for guest in guests:
            await guest.click(self.pad, label="Join")
        for _ in range(computers):
            await self.ann.click(self.pad, label="Add computer")

    async def play(self, until: Callable[[], object], greed: int) -> None:
        """Everyone stays once their turn is worth `greed`."""
        while not (until() or self.label("Rematch")):
            stay = self.label("Stay")
            enough = stay and int(stay.partition("+")[2].replace(",", "")) >= greed
            player = next(person for person in self.demo.people if person.mention in self.pad.content)
            await player.click(self.pad, label=stay if enough else self.label("Roll") or stay)

    def midgame(self, turn: int) -> bool:
        return bool(self.label("Stay")) and int(self.pad.embeds[0].fields[-1].name.split()[1]) >= turn


async def tour(shoot: Shoot) -> None:
    ann, bob, *others = shoot.demo.people
    await shoot.seat("pigs start", [bob], computers=0)
    await ann.click(shoot.pad, label="Start")
    await shoot.play(lambda: shoot.midgame(9) and " + " in shoot.pad.embeds[0].description, greed=12)
    await shoot.snap("pigs")
    await shoot.play(lambda: False, greed=12)
    await shoot.snap("pigs-final")
    await shoot.command("review", "review")

    await shoot.seat("chickens start", [bob], computers=1, target=5000, coach=True)
    await shoot.snap("lobby")
    await ann.click(shoot.pad, label="Start")
    await shoot.play(lambda: shoot.midgame(8) and "three" in shoot.pad.embeds[0].description, greed=400)
    await shoot.snap("chickens")
    await shoot.play(lambda: ann.mention in shoot.pad.content and shoot.label("Stay"), greed=400)
    await shoot.snap("hint", (await ann.click(shoot.pad, label="Hint")).response.id)
    await shoot.play(lambda: shoot.label("Continue"), greed=400)
    await shoot.snap("continue")
    await shoot.play(lambda: "Bust" in shoot.pad.embeds[0].description, greed=2000)
    await shoot.snap("bust")
    await shoot.play(lambda: False, greed=400)
    await shoot.snap("chickens-final")

    await shoot.seat("pigs start", [bob, *others], computers=0, target=50)
    await ann.click(shoot.pad, label="Start")
    await shoot.play(lambda: shoot.midgame(12), greed=15)
    await shoot.snap("crowd")
    await shoot.play(lambda: False, greed=20)
    await shoot.snap("crowd-final")
    await shoot.command("crowd-review", "review")
    for command in ("pigs rules", "chickens rules", "help", "leaderboard", "history", "odds", "settings show"):
        await shoot.command(command.replace(" ", "-"), command)
    await shoot.command("stats", "stats", player=bob)


def side_by_side(images: Sequence[Image.Image]) -> Image.Image:
    size = (sum(image.width + GAP for image in images) + GAP, max(image.height for image in images) + 2 * GAP)
    sheet, left = Image.new("RGB", size, images[0].convert("RGB").getpixel((1, 1))), GAP
    for image in images:
        sheet.paste(image, (left, GAP))
        left += image.width + GAP
    return sheet


async def photograph() -> dict[tuple[str, str], Image.Image]:
    secrets = (hashlib.sha256(f"screenshot {number}".encode()).digest() for number in itertools.count())
    settings = Settings(computer_delay=0, cache_folder=cache_folder())
    async with async_playwright() as playwright, open_demo(settings, names=CROWD) as demo:
        demo.env.settle_timeout = 10
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = {}
        for name, width in WIDTHS.items():
            pages[name] = await browser.new_page(viewport={"width": width, "height": 1800}, device_scale_factor=2)
            await pages[name].goto(demo.preview.url)
        shoot = Shoot(demo, pages)
        with patch("bot.ui.features.play.starting.new_secret", secrets.__next__):
            await tour(shoot)
    return shoot.taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every-screen", type=Path, metavar="FOLDER", help="also save each screen, at both widths")
    folder = parser.parse_args().every_screen
    with closing(SolutionCache(cache_folder())) as cache:
        for strategy in catalog.strategies(cache).values():
            wait_until_ready(strategy, strategy.rules.default_target, default_house(strategy.rules.house_rules))
    taken = asyncio.run(photograph())
    side_by_side([taken[name, "phone"] for name in IN_THE_README]).save(IMAGES / "screens.png", optimize=True)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for (name, width), image in taken.items():
            image.save(folder / f"{name}-{width}.png")


if __name__ == "__main__":
    main()
