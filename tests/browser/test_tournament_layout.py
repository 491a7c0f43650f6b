"""A tournament's screens fit a phone in every language, at any size."""

from dataclasses import replace

import pytest
import pytest_asyncio

from bot import words
from bot.ui.features.tournament import answers, screens
from bot.ui.features.tournament.picture import draw_bracket
from tests.browser.sharing import in_its_own_task
from tests.screens.scenes import GAMES
from tests.support.brackets import moments, scorepads, signed_up
from tools.camera import open_camera

pytestmark = pytest.mark.asyncio(loop_scope="module")
CARD_HEIGHT, SCOREPAD_HEIGHT = 650, 480


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def camera(solved_cache):
    async with in_its_own_task(open_camera(cache=solved_cache)) as camera:
        camera.introduce(signed_up(64).entrants)
        yield camera


def tallest(size):
    """The moment at which a tournament's card has the most lines."""
    live = [moment for moment in moments(signed_up(size)) if moment.live]
    return max(live, key=lambda t: screens.bracket_card(t, GAMES["pigs"], None).embeds[0].description.count("\n"))


@pytest.mark.parametrize("language", [words.ENGLISH, *sorted(path.stem for path in words.CATALOGUES.glob("*.po"))])
async def test_heights(camera, language):
    game, gallery, full = GAMES["chickens"], camera.gallery, signed_up(64, best_of=3, starts_itself=True)
    first, *_, last = moments(signed_up(13, best_of=3))
    with words.speaking(language):
        trouble = words._("⚠️ Discord won't make a thread just now. I keep trying, and the match's clock waits.")
        picture = draw_bracket(last, screens.ROUNDS_ON_A_CARD)
        cards = [screens.bracket_card(tallest(size), game, picture) for size in (13, 16, 23, 64)]
        cards += [
            screens.bracket_card(tallest(23), game, picture, trouble),
            screens.podium(last, game, gallery, picture),
        ]
        cards += [screens.sign_up_card(replace(full, kind=game.key), game, gallery), answers.rules(full, game)]
        matches = list(scorepads(first, GAMES, gallery))
    for subjects, most in ((cards, CARD_HEIGHT), (matches, SCOREPAD_HEIGHT)):
        layouts = await camera.measure_each(subjects)
        assert max(layout.height for layout in layouts) <= most, [layout.height for layout in layouts]
        assert not any(layout.cut_off for layout in layouts)
