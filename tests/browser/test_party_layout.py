"""A party's screens on a phone, in every language."""

import pytest
import pytest_asyncio

from bot import words
from bot.games.party import PARTY
from bot.tables.formats.party import Organise
from bot.tables.results import Update
from bot.tables.seating import Join
from bot.ui.features.help.rules_card import rules_card
from bot.ui.scorepad.drawing import draw_scorepad
from tests.browser.sharing import in_its_own_task
from tests.screens.scenes import GAMES
from tests.support.gathering import FIVE, ONE, PIG_OUT, SIXTY, TWENTY, Gathering, guest
from tests.support.sitting import ANN, CAT, PEOPLE
from tools.camera import open_camera

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOBBY_ROOM, ROOM = 480 - 24, 600 - 26  # pixels, less the line that Discord puts above a message
MIXED = "trotter+razorback"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def camera(solved_cache):
    async with in_its_own_task(open_camera(cache=solved_cache)) as camera:
        camera.introduce(PEOPLE)
        yield camera


def screens(gallery):
    tied = Gathering(8, target=50).script(SIXTY, " ".join([FIVE] * 5 + [ONE] * 3))
    tables = [
        Gathering(1).do(Organise(ANN)).table,
        Gathering(100).table,
        Gathering(30).script(FIVE, 0, TWENTY).leave(CAT).do(Join(guest(30))).table,
        tied.table,
        tied.script(" ".join([TWENTY, MIXED, FIVE, ONE, PIG_OUT])).table,
        Gathering(2, target=50).script(FIVE, 0).do(Join(guest(2))).script(SIXTY).table,
    ]
    drawn = [draw_scorepad(GAMES, gallery, Update(table, 1_800_000_000, None, False, {})) for table in tables]
    return [*drawn, rules_card(GAMES[PARTY], tied.table.options, gallery)]


@pytest.mark.parametrize("language", [words.ENGLISH, *sorted(path.stem for path in words.CATALOGUES.glob("*.po"))])
async def test_each_fits(camera, language):
    with words.speaking(language):
        layouts = await camera.measure_each(screens(camera.gallery))
    assert [(layout.height, layout.cut_off) for layout in layouts if layout.height > ROOM or layout.cut_off] == []
    assert max(layout.height for layout in layouts[:2]) <= LOBBY_ROOM
