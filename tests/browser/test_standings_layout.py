"""The fullest `/stats`, a final scorepad with feats, and reviews, on a phone in every language."""

from functools import cache
from itertools import product

import pytest
import pytest_asyncio

from bot import catalog, words
from bot.services.feats import FEATS
from bot.storage.standings.boards import TREND_GAMES, Career, Form, Rivalry, Score, Standing
from bot.storage.standings.ranking import Sort
from bot.storage.standings.trophies import Shelf, Title
from bot.strategy.review import review
from bot.tables.log import steps
from bot.tables.players import Level
from bot.tables.results import Rarity, Update, places, rate
from bot.ui.features.review.chart import draw_chart
from bot.ui.features.review.screens import Viewing, review_screen
from bot.ui.features.standings.career import Profile, feats, stats
from bot.ui.features.standings.kinds import board_kinds
from bot.ui.scorepad.drawing import draw_scorepad
from tests.browser.sharing import in_its_own_task
from tests.browser.test_layout import COMMAND_LINE, PRIVATE_LINE
from tests.screens.scenes import GAMES
from tests.support.sitting import PEOPLE, Sitting
from tests.support.variants import short_target
from tools.camera import open_camera

pytestmark = pytest.mark.asyncio(loop_scope="module")

STATS, FINAL, REVIEW = 600, 480, 750  # pixels
ANN, BOB = PEOPLE[:2]
RAREST = {"pigs": Rarity(1 / 26_900, "jowler+jowler"), "chickens": Rarity(1 / 1200, "1115556")}
KINDS = [kind for kind in board_kinds(GAMES) if kind.key in catalog.RULES or not kind.rated]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def camera(solved_cache):
    async with in_its_own_task(open_camera(cache=solved_cache)) as camera:
        camera.introduce(PEOPLE)
        yield camera


def career(kind):
    standing = Standing(12, ANN.user_id, ANN.name, 1534, 34, 240, 123, 2450, 0.84, 1234, 120, 67, rank=12)
    trend, computers = [1500 + n * n % 40 for n in range(TREND_GAMES + 1)], dict.fromkeys(Level, Score(40, 18))
    form, rivalry = Form(0.88, 0.79, TREND_GAMES), Rivalry(21, 12, 9)
    return Career(standing, 48, trend, 2, 7, RAREST.get(kind.key), 0.025, rivalry, computers, 12, 3, form)


def fullest_stats():
    """Someone else's, with every line: for all games, for a player of one game, and for one game alone."""
    titles = [Title(season, key, Sort.WINS, 9, ANN) for season in (11, 10, 8, 3, 1) for key in catalog.RULES]
    shelf = Shelf(ANN.name, titles, frozenset(feat.key for feat in FEATS[::3]))
    choices = [KINDS, *([kind for kind in KINDS if kind.key != key] for key in catalog.RULES), KINDS[2:], KINDS[:1]]
    profiles = [Profile(ANN, [(kind, career(kind)) for kind in kinds], shelf, 23) for kinds in choices]
    return [*(stats(profile, BOB) for profile in profiles), feats(ANN.name, shelf)]


def finals_with_every_feat(gallery):
    for key, rules in catalog.RULES.items():
        table = Sitting(key, people=3, target=short_target(rules)).start().play_at_random().table
        ratings = rate(dict.fromkeys(range(3), 1500.0), places(table.state))
        for first in range(0, len(FEATS), 3):
            earned = tuple((ANN.user_id, feat.key) for feat in FEATS[first:])
            yield draw_scorepad(GAMES, gallery, Update(table, None, None, False, ratings, feats=earned))


@cache
def reviewed(key, seats):
    sitting = Sitting(key, people=seats, target=short_target(GAMES[key].rules)).start().play_at_random()
    judged = review(GAMES[key].strategy, [step for step, _ in steps(sitting.empty, sitting.entries)])
    return sitting.table, judged, draw_chart(judged.curve, [player.name for player in sitting.table.seated])


def reviews():
    """Of whoever made most mistakes, with the line on timeouts too."""
    for key, seats in product(catalog.RULES, (2, 3)):
        table, judged, chart = reviewed(key, seats)
        seat = max(range(seats), key=lambda seat: len(judged.players[seat].mistakes))
        judged = judged._replace(players=[player._replace(absence=-0.12) for player in judged.players])
        yield review_screen(table, GAMES[key], judged, chart, Viewing(1_800_000_000, seat, seat, public=False))


@pytest.mark.parametrize("language", words.languages())
async def test_each_fits_a_phone(camera, language):
    with words.speaking(language):
        finals = finals_with_every_feat(camera.gallery)
        for most, screens in ((STATS, fullest_stats()), (FINAL, finals), (REVIEW - PRIVATE_LINE, reviews())):
            layouts = await camera.measure_each(list(screens))
            assert COMMAND_LINE + max(layout.height for layout in layouts) <= most
            assert not [text for layout in layouts for text in layout.cut_off]
