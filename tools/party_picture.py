"""Photograph a party of thirty on the real bot, at a phone's width: python -m tools.party_picture

The secret and everyone's nerve are fixed, so the same party is played each time.
"""

import asyncio
import hashlib
import random
from pathlib import Path
from typing import Any
from unittest.mock import patch

from PIL import Image

from bot.games.party import PartyState
from bot.ui.services import live_game
from tools.camera import Camera, open_camera, side_by_side

PICTURE = Path(__file__).resolve().parent.parent / "docs/images/party.png"
SECRET = hashlib.sha256(b"party 6").digest()
PACE = 20  # seconds; the demo's clock also runs by itself, and thirty clicks take a while
CROWD = (
    *("Ann", "Bob", "Cleo", "Dev", "Esme", "Farid", "Gwen", "Hiro", "Inês", "Jonas", "Kemi", "Luca", "Mei", "Nico"),
    *("Olga", "Pablo", "Quinn", "Rosa", "Sami", "Tariq", "Uma", "Vera", "Wes", "Ximena", "Yuki", "Zoe", "Amara"),
    *("Bruno", "Chen", "Dalia"),
)


def stayers(state: PartyState, chance: random.Random) -> list[int]:
    return [seat for seat in state.round.still_in if state.total > chance.randint(8, 55)]


def worth_showing(state: PartyState) -> str:
    last = state.last_round
    if state.turn > 1 and 2 <= len(state.round.still_in) <= 4:
        return "few"
    return "bust" if state.turn > 1 and not state.total and last and last.busted and last.total >= 25 else ""


async def party(camera: Camera) -> dict[str, Image.Image]:
    channel, people, services = camera.demo.channel, camera.demo.people, camera.demo.env.bot.services
    pad_id = (await people[0].slash(channel, "pigs party", pace=PACE)).response.id

    def pad() -> Any:
        return next(message for message in channel.history() if message.id == pad_id)

    for guest in people[1:]:
        await guest.click(pad(), label="Join")
    await people[0].click(pad(), label="Start")
    chance, shots = random.Random(0), {}
    while update := await live_game(services, channel.id):
        thrown = update.table.throws
        await camera.demo.env.advance_time(max(0.1, (update.deadline or 0) - services.now()))
        if (update := await live_game(services, channel.id)) and update.table.throws > thrown:
            state = update.table.party_state
            for seat in stayers(state, chance):
                await people[seat].click(pad(), label=f"Stay +{state.total}")
            moment = worth_showing((await services.sessions.look(update.table.id)).table.party_state)
            if moment and moment not in shots:
                await camera.demo.preview.refresh()  # sets the page's clock
                shots[moment] = await camera.photograph(pad())
    return shots | {"podium": await camera.photograph(pad())}


async def main() -> None:
    with patch("bot.ui.opening.new_secret", return_value=SECRET):
        async with open_camera(CROWD, scale=2) as camera:
            side_by_side(list((await party(camera)).values())).save(PICTURE, optimize=True)


if __name__ == "__main__":
    asyncio.run(main())
