"""Photograph the real bot in the demo: python tools/screenshots.py [--every-screen FOLDER]

The dice secrets are fixed, so the same games are played each time, but for the tournament, which the guests play.
"""

import argparse
import asyncio
import hashlib
import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PIL import Image

from bot import catalog
from bot.demo.guests import hosting_guests
from bot.demo.simulation import wait_until
from bot.games.rules import Action, Verb, default_house
from bot.runtime.config import cache_folder
from bot.strategy.cache import SolutionCache, wait_until_ready
from bot.tables.options import DEFAULT_PACE
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.kit.ids import Control, split_id
from bot.ui.kit.limits import WINDOW_SECONDS
from bot.ui.scorepad.drawing import draw_scorepad
from tools.camera import DESKTOP, PHONE, Camera, open_camera, side_by_side
from tools.party_picture import highlights

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
SHEETS = {
    "screens": ("pigs", "chickens", "review", "daily"),
    "party": ("party", "party-bust", "party-final"),
    "daily": ("daily", "daily-answer", "daily-result"),
    "tournament": ("sign-up", "ready", "bracket", "podium"),
}
ENTRANTS, HASTE, TOURNAMENT_SECONDS = 13, 10, 240
FRIENDS = ("Ann", "Bob")
LONG_NAMES = (
    *("Maximiliana von Hohenzollern", "W" * 32, "**bold** @everyone [x](y)", "龘" * 32),
    *("Mud Wrestlers United | Ann", "Mud Wrestlers United | Bob", "Дмитрий Александрович", "Søren Łukasz Papadopoulos"),
)


class Shoot:
    """Plays in the camera's channel, and keeps the pictures by name and width."""

    def __init__(self, camera: Camera, widths_of: Callable[[str], Sequence[int]]) -> None:
        self.camera, self.demo, self._widths_of = camera, camera.demo, widths_of
        self.people = self.demo.people
        self.taken: dict[tuple[str, int], Image.Image] = {}
        self._game_id = 0

    @property
    def scorepad(self) -> Any:
        return next(m for m in reversed(self.demo.channel.history()) if any(map(self._is_the_games, _controls(m))))

    async def table(self) -> Table:
        stored = await self.demo.services.store.games.load(self._game_id)
        assert stored
        return stored.table

    async def snap(self, name: str, message: Any = None) -> None:
        for width in self._widths_of(name):
            self.taken[name, width] = await self.camera.photograph(message or self.scorepad, width)

    async def command(self, person: Any, command: str, **options: object) -> Any:
        return _answer(await person.slash(self.demo.channel, command, **options))

    async def press(self, person: Any, control: str, message: Any = None) -> Any:
        message = message or self.scorepad
        button = next(each for each in _controls(message) if split_id(each.custom_id)[0] == control)
        return _answer(await person.click(message, custom_id=button.custom_id))

    async def seat(self, command: str, people: Sequence[Any], computers: int = 0, **options: object) -> None:
        host, *guests = people
        await self.command(host, command, **options)
        self._game_id = await self.demo.services.store.directory.live_in_channel(self.demo.channel.id) or 0
        for guest in guests:
            await self.press(guest, Control.JOIN)
        for _ in range(computers):
            await self.press(host, Control.ADD)

    async def play(self, greed: int, until: Callable[[Table], object] = lambda _table: False) -> None:
        """Play until the game ends or `until` holds. Everyone stays once their turn is worth `greed`."""
        while (table := await self.table()).live and not until(table):
            can_roll, can_stay = (Action(verb, table.keep) in table.actions for verb in (Verb.ROLL, Verb.STAY))
            stays = can_stay and (self.at_stake(table) >= greed or not can_roll)
            await self.press(self.in_turn(table), Control.STAY if stays else Control.ROLL)

    def at_stake(self, table: Table) -> int:
        total: int = self.demo.services.games[table.rules.key].presenter.total(table.current, table.keep)
        return total

    def in_turn(self, table: Table) -> Any:
        return next(person for person in self.people if person.id == table.in_turn.user_id)

    def _is_the_games(self, control: Any) -> bool:
        return str(self._game_id) in control.custom_id.split(":")


def _controls(message: Any) -> list[Any]:
    return [control for row in message.components for control in row.children]


def _answer(result: Any) -> Any:
    last = result.followups[-1] if result.followups else result.response
    return last and last.message


async def pigs_for_two(shoot: Shoot) -> None:
    ann, bob = shoot.people[:2]
    await shoot.seat("pigs start", [ann, bob])
    await shoot.press(ann, Control.START)
    await shoot.play(12, until=lambda table: table.turn > 8 and shoot.at_stake(table) >= 10)
    await shoot.snap("pigs")
    await shoot.play(12)
    await shoot.snap("pigs-final")
    await shoot.snap("review", await shoot.press(ann, Control.REVIEW))


async def chickens_with_a_coach(shoot: Shoot) -> None:
    ann, bob = shoot.people[:2]
    await shoot.seat("chickens start", [ann, bob], computers=1, target=5000, coach=True)
    await shoot.snap("lobby")
    await shoot.press(ann, Control.START)
    await shoot.play(400, until=lambda table: table.turn > 7 and len(table.actions) > 6)
    await shoot.snap("chickens")
    await shoot.snap("hint", await shoot.press(shoot.in_turn(await shoot.table()), Control.HINT))
    await shoot.play(400, until=lambda table: Action(Verb.CONTINUE) in table.actions)
    await shoot.snap("continue")
    await shoot.play(400)
    await shoot.snap("chickens-final")


async def eight_long_names(shoot: Shoot) -> None:
    crowd = shoot.people[len(FRIENDS) :]
    await shoot.seat("pigs start", crowd, target=50)
    await shoot.snap("crowd-lobby")
    await shoot.press(crowd[0], Control.START)
    await shoot.play(15, until=lambda table: table.turn > 11 and shoot.at_stake(table))
    await shoot.snap("crowd")
    await shoot.play(20)
    await shoot.snap("crowd-final")
    await shoot.snap("crowd-review", await shoot.command(crowd[0], "review"))


async def a_party_of_thirty(shoot: Shoot) -> None:
    services = shoot.demo.services
    for name, table in zip(SHEETS["party"], highlights(), strict=True):
        shoot.camera.introduce(table.players)
        update = Update(table, time.time() + DEFAULT_PACE, None, False, {})
        await shoot.snap(name, draw_scorepad(services.games, services.gallery, update))


async def the_daily(shoot: Shoot) -> None:
    ann = shoot.people[0]
    card = await shoot.command(ann, "daily")
    await shoot.snap("daily", card)
    card = await shoot.press(ann, PuzzleControl.DAILY_ANSWER, card)
    await shoot.snap("daily-answer", card)
    onward = {PuzzleControl.DAILY_ANSWER, PuzzleControl.DAILY_NEXT}
    while offered := onward & {split_id(each.custom_id)[0] for each in _controls(card) if not each.disabled}:
        card = await shoot.press(ann, offered.pop(), card)
    await shoot.snap("daily-result", card)


async def the_other_commands(shoot: Shoot) -> None:
    for command in ("pigs rules", "chickens rules", "help", "leaderboard", "stats", "history", "odds", "settings show"):
        await shoot.snap(command.replace(" ", "-"), await shoot.command(shoot.people[0], command))


async def a_tournament(shoot: Shoot) -> None:
    """Watch the demo's guests play one, in real time."""
    demo, organiser = shoot.demo, shoot.people[0]

    async def showing(text: str) -> Any:
        """Wait for a message whose embed has this text, in the channel or a thread."""

        def find() -> Any:
            messages = (message for channel_id in demo.channels() for message in demo.messages(channel_id))
            return next((message for message in messages if re.search(text, str(message.embeds))), None)

        await wait_until(find, TOURNAMENT_SECONDS)
        return find()

    async with hosting_guests(demo, ENTRANTS, HASTE):
        await demo.run(organiser, demo.channel, "tournament start", {"game": "pigs", "target": 50})
        card = await showing(f"{ENTRANTS} of")
        await shoot.snap("sign-up", card)
        start = next(
            b for row in card.components for b in row["components"] if TournamentControl.START in b["custom_id"]
        )
        await demo.press(organiser, card.id, start["custom_id"])
        await shoot.snap("ready", await showing("✅"))
        await shoot.snap("bracket", await showing(f" [2-5] of {ENTRANTS} left"))
        await shoot.snap("podium", await showing("🥉"))


async def photograph(*, every_screen: bool) -> dict[tuple[str, int], Image.Image]:
    def widths_of(name: str) -> Sequence[int]:
        return (PHONE, DESKTOP) if every_screen else [PHONE] * any(name in sheet for sheet in SHEETS.values())

    scenes = [pigs_for_two, chickens_with_a_coach, the_daily, a_party_of_thirty]
    async with open_camera((*FRIENDS, *LONG_NAMES), scale=2) as camera:
        shoot = Shoot(camera, widths_of)
        for scene in scenes + [eight_long_names, the_other_commands] * every_screen:
            secret = hashlib.sha256(scene.__name__.encode()).digest()
            with patch("bot.ui.handling.opening.new_secret", return_value=secret):
                await scene(shoot)
            await camera.demo.env.advance_time(WINDOW_SECONDS)  # or Ann would meet the limit on commands
    async with open_camera(scale=2, paused=False) as camera:
        live = Shoot(camera, widths_of)
        await a_tournament(live)
    return shoot.taken | live.taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every-screen", type=Path, metavar="FOLDER", help="also save each screen, at both widths")
    folder = parser.parse_args().every_screen
    with closing(SolutionCache(cache_folder())) as cache:
        for strategy in catalog.strategies(cache).values():
            wait_until_ready(strategy, strategy.rules.default_target, default_house(strategy.rules.house_rules))
    taken = asyncio.run(photograph(every_screen=folder is not None))
    for sheet, names in SHEETS.items():
        side_by_side([taken[name, PHONE] for name in names]).save(IMAGES / f"{sheet}.png", optimize=True)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for (name, width), image in taken.items():
            image.save(folder / f"{name}-{'phone' if width == PHONE else 'desktop'}.png")


if __name__ == "__main__":
    main()
