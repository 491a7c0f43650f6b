"""An event's card, its lobby and the morning post on a phone, in every language."""

import pytest
import pytest_asyncio

from bot import words
from bot.games.party import PARTY
from bot.storage.daily import Entrant, Try
from bot.storage.standings.highlights import Highlights, Leaders
from bot.tables.formats.scheduled_party import ScheduledParty
from bot.tables.options import DEFAULT_PACE, Options
from bot.tables.players import Person
from bot.tables.requests import carry_out
from bot.tables.results import Update
from bot.tables.schedule import Occurrence, Stage
from bot.tables.seating import Join
from bot.tables.table import Setup, Table
from bot.ui.features.schedule.cards import card
from bot.ui.features.schedule.kinds import event_kinds
from bot.ui.features.schedule.morning import News, morning_post
from bot.ui.scorepad.drawing import draw_scorepad
from tests.browser.sharing import in_its_own_task
from tools.camera import open_camera

pytestmark = pytest.mark.asyncio(loop_scope="module")

HEIGHTS = {"card": 350, "morning": 350, "monday": 500, "lobby": 480}  # pixels, with short names
START = 1_800_000_000
CROWD = [Person(n, name) for n, name in enumerate(["Ann", "Bob", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hal"], 1)]
PARTY_NIGHT = Occurrence(1, 1, 1, PARTY, None, "en", 0, START, Stage.ANNOUNCED, 1)
BEST = [Entrant(place, CROWD[place], Try(0, marks=(True,) * 4 + (place == 1,))) for place in (1, 2, 3)]
WEEK = Highlights(
    [Leaders("", 12, CROWD[:1])],
    [Leaders("pigs", 48, CROWD[1:2]), Leaders("chickens", 21, CROWD[2:3])],
    [Leaders("pigs", 71, CROWD[2:3]), Leaders("chickens", 3450, CROWD[3:4])],
    [Leaders("", 0.04, CROWD[4:5])],
)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def camera(solved_cache):
    async with in_its_own_task(open_camera(cache=solved_cache)) as camera:
        yield camera


def screens(camera):
    """The tallest of each kind of screen, by the name of its limit."""
    games = camera.demo.env.bot.services.games
    kinds = event_kinds(games)
    for stage in list(Stage)[1:]:
        yield "card", card(kinds["chickens"], PARTY_NIGHT._replace(stage=stage), 10_000, CROWD)
    for events in (1, 3, 10):
        news = News(BEST, 128, 12, [PARTY_NIGHT._replace(kind="chickens")] * events)
        yield "morning", morning_post(games, news)
        yield "monday", morning_post(games, news._replace(week=WEEK))
    options = Options(100, frozenset(), DEFAULT_PACE)
    setup = Setup(1, 1, 1, games[PARTY].rules, ScheduledParty(START), options, bytes(32), timer_chosen=True)
    for guests in ([], CROWD):
        table = carry_out(Table(setup), 0, *map(Join, guests)).table
        yield "lobby", draw_scorepad(games, camera.gallery, Update(table, START, None, False, {}))


@pytest.mark.parametrize("language", words.languages())
async def test_each_screen_fits(camera, language):
    with words.speaking(language):
        names, drawn = zip(*screens(camera), strict=True)
    layouts = await camera.measure_each(drawn)
    measured = [(name, layout.height, layout.cut_off) for name, layout in zip(names, layouts, strict=True)]
    assert [(name, height, cut) for name, height, cut in measured if height > HEIGHTS[name] or cut] == []
