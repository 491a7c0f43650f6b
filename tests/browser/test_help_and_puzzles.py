"""Help, the rules and the puzzles on a phone: how tall they are, and where the second tap of a double tap lands."""

import pytest
import pytest_asyncio

from bot import catalog, words
from bot.games.rules import default_house
from bot.storage.daily import Board, Record, Try
from bot.tables.options import Options
from bot.ui.features.daily import results
from bot.ui.features.daily.card import Card, next_button
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.features.help.command_list import UNGROUPED, command_list, usable_commands
from bot.ui.features.help.overview import help_screen
from bot.ui.features.help.privacy_note import privacy_note
from bot.ui.features.help.rules_card import details_page, house_rules_page, rules_card
from bot.ui.kit.ids import split_id
from tests.browser.sharing import in_its_own_task
from tests.browser.test_layout import COMMAND_LINE, PRIVATE_LINE
from tests.screens.test_daily import puzzles
from tools.camera import open_camera

pytestmark = pytest.mark.asyncio(loop_scope="module")
in_every_language = pytest.mark.parametrize(
    "language", [words.ENGLISH, *sorted(path.stem for path in words.CATALOGUES.glob("*.po"))]
)

HEIGHT = 600


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def camera(solved_cache):
    async with in_its_own_task(open_camera(cache=solved_cache)) as camera:
        yield camera


def explanations(camera):
    games, gallery = camera.demo.env.bot.services.games, camera.gallery
    yield "help", help_screen(games)
    yield "privacy", privacy_note("Two lines about backups. " * 4, "https://example.com/privacy")
    commands = usable_commands(games, direct=False)
    for group in sorted({command.group.name if command.group else UNGROUPED for command in commands}):
        yield f"commands {group}", command_list(commands, group)
    for key, game in (games | games.variants).items():
        options = Options(game.rules.default_target, default_house(game.rules.house_rules))
        variants = [each for each in games.variants.values() if each.rules.variant_of == key]
        yield f"rules {key}", rules_card(game, options, gallery, game_id=1, variants=variants)
        yield f"house rules {key}", house_rules_page(game, options, timed=True)
        for page in game.presenter.details(options.house, gallery.emojis):
            yield f"{page.label} {key}", details_page(game, page)


@in_every_language
async def test_help_and_the_rules_fit_a_phone(camera, language):
    with words.speaking(language):
        screens = dict(explanations(camera))
        layouts = await camera.measure_each(list(screens.values()))
    heights = {name: COMMAND_LINE + PRIVATE_LINE + layout.height for name, layout in zip(screens, layouts, strict=True)}
    assert not {name: height for name, height in heights.items() if height > HEIGHT}
    assert not [text for layout in layouts for text in layout.cut_off]


def usable_from_the_bottom(screen, layout):
    """Each control that can be used, with the span that it covers from the bottom, which stays put in a channel."""
    for item, box in zip(sorted(screen.controls, key=lambda item: item.row), layout.controls, strict=True):
        if not item.disabled:
            yield split_id(item.custom_id)[0], layout.height - box.y - box.height, layout.height - box.y


@in_every_language
async def test_a_second_tap_on_next_neither_answers_nor_shares(camera, language):
    games = camera.demo.env.bot.services.games
    with words.speaking(language):
        cards = [
            Card(games, camera.gallery, puzzle, PuzzleControl.DAILY_ANSWER, (0, 0))
            for key in catalog.RULES
            for puzzle, _ in puzzles(key)[:3]
        ]
        onward = next_button(words._("See my result"), PuzzleControl.DAILY_NEXT, 0)
        screens = [cards[0].verdict("", cards[0].puzzle.best, onward), *(card.question("") for card in cards)]
        screens += [
            results.ending(Try(0, (0,), (True,), 0, 1), Record(1, 1, 1), board, today, camera.gallery)
            for board, today in ((Board([], None, 0), 0), (None, 0), (None, 1))
        ]
        layouts = await camera.measure_each(screens)
    [(_, low, high)], *later = (list(usable_from_the_bottom(*pair)) for pair in zip(screens, layouts, strict=True))
    under_the_thumb = {control for spans in later for control, bottom, top in spans if bottom < high and top > low}
    assert under_the_thumb == {PuzzleControl.DAILY_BOARD, PuzzleControl.PRACTICE, PuzzleControl.DAILY}
