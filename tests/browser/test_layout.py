"""Every screen on a phone, in every language: how tall it is, that it fits, and that its buttons keep still."""

import re
from functools import cache

import discord
import pytest
import pytest_asyncio

from bot import catalog, words
from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.storage.daily import Try
from bot.strategy.puzzles.posing import pose
from bot.strategy.review import review
from bot.tables.log import steps
from bot.tables.results import Update, places, rate
from bot.tables.table import Phase
from bot.ui.features.coach import hint_screen
from bot.ui.features.daily.card import Card
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.features.daily.results import progress
from bot.ui.features.help.overview import help_screen
from bot.ui.features.review.chart import draw_chart
from bot.ui.features.review.screens import Viewing, review_screen
from bot.ui.kit.ids import Control, split_id
from bot.ui.kit.screen import Screen, select
from bot.ui.scorepad.drawing import draw_scorepad
from tests.browser.sharing import in_its_own_task
from tests.screens.scenes import GAMES as EVERY_GAME
from tests.support.gathering import FIVE, TWENTY, Gathering
from tests.support.sitting import PEOPLE, Sitting
from tests.support.variants import short_target
from tools.camera import open_camera

pytestmark = pytest.mark.asyncio(loop_scope="module")
in_every_language = pytest.mark.parametrize(
    "language", [words.ENGLISH, *sorted(path.stem for path in words.CATALOGUES.glob("*.po"))]
)

# The most that the whole message may measure, in pixels, with short names. Other languages run longer.
HEIGHTS = {"lobby": 480, "scorepad": 480, "final": 480, "review": 750, "hint": 300, "help": 600}
HEIGHTS |= {"party": 600, "puzzle": 700}
LONGER_IN_TRANSLATION = 1.15
# A screen that is drawn directly lacks the lines "Ann used /pigs" and "Only you can see this".
COMMAND_LINE, PRIVATE_LINE = 26, 24
CLICKS, STILL = 30, 2  # a button keeps within so many pixels
DEADLINE = 1_800_000_000

GAMES = {key: EVERY_GAME[key] for key in catalog.RULES}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def camera(solved_cache):
    async with in_its_own_task(open_camera(cache=solved_cache)) as camera:
        camera.introduce(PEOPLE)
        yield camera


def drawn(camera, table):
    game = GAMES[table.rules.key]
    waiting = table.phase is Phase.LOBBY or (table.live and not table.in_turn.level)
    people = {seat: 1500.0 for seat, player in enumerate(table.seated) if not player.level}
    ratings = rate(people, places(table.state)) if table.phase is Phase.FINISHED else {}
    chances = table.state and game.strategy.chances(table.state)
    return draw_scorepad(
        EVERY_GAME, camera.gallery, Update(table, DEADLINE if waiting else None, chances, False, ratings)
    )


def three_seats(key, **options):
    return Sitting(key, people=2, computers=1, **options)


@cache
def clicks(key):
    """The table at its start and after each click, and after the computer's moves between them."""
    sitting = three_seats(key).start()
    tables = [sitting.table]
    while sum(not table.in_turn.level for table in tables) <= CLICKS:
        tables.append(sitting.play_at_random(len(tables), moves=1).table)
    return tables


@cache
def finished(key, seats):
    sitting = Sitting(key, people=seats, target=short_target(GAMES[key].rules)).start().play_at_random()
    return sitting.table, review(GAMES[key].strategy, [step for step, _ in steps(sitting.empty, sitting.entries)])


@cache
def first_choice(key):
    """The steps that lead to a decision, and the action taken."""
    sitting = Sitting(key).start().play_at_random(moves=CLICKS)
    played = [step for step, _ in steps(sitting.empty, sitting.entries)]
    number = next(n for n, step in enumerate(played) if len(sitting.table.rules.actions(step.before)) > 1)
    return played[:number], played[number].action


@cache
def party():
    """Its lobby, a round under way, and its end."""
    gathering = Gathering(len(PEOPLE), target=50)
    return gathering.table, gathering.script(FIVE, 0, TWENTY).table, gathering.play_at_random().table


def one_of_each_wording(screens):
    """The screens that each bring a line not seen before, apart from its numbers, pictures and names."""
    seen, kept = set(), []
    for screen in screens:
        [embed] = screen.embeds
        texts = [screen.content, embed.description, *(field.value for field in embed.fields)]
        texts += [getattr(control, "label", "") for control in screen.controls]
        lines = {re.sub(r"<.*?>|\*\*.*?\*\*|`.*|[\W\d]", "", line) for line in "\n".join(texts).splitlines()}
        if lines - seen:
            seen |= lines
            kept.append(screen)
    return kept


def aim(screen, language):
    return HEIGHTS[screen] * (1 if language == words.ENGLISH else LONGER_IN_TRANSLATION)


def other_screens(camera):
    """Each with its name, and the lines that Discord puts above it."""
    yield "help", "", COMMAND_LINE + PRIVATE_LINE, help_screen(camera.demo.services.games)
    for key, game in GAMES.items():
        yield "lobby", key, COMMAND_LINE, drawn(camera, three_seats(key).table)
        yield "final", key, COMMAND_LINE, drawn(camera, finished(key, 3)[0])
        deciding = max(clicks(key), key=lambda table: len(table.actions))
        advice = hint_screen(deciding, game, game.strategy.values(deciding.state), exact=False)
        yield "hint", key, COMMAND_LINE + PRIVATE_LINE, advice
        puzzle = pose(game.strategy, *first_choice(key))
        card = Card(EVERY_GAME, camera.gallery, puzzle, PuzzleControl.DAILY_ANSWER, (0, 0), [])
        yield "puzzle", key, COMMAND_LINE + PRIVATE_LINE, card.question(progress(Try(0, (), ()), 5))
    for moment, table in enumerate(party()):
        update = Update(table, DEADLINE, None, False, {})
        yield "party", moment, COMMAND_LINE, draw_scorepad(EVERY_GAME, camera.gallery, update)
    for key, seats in zip(GAMES, (MIN_SEATS, MAX_SEATS), strict=True):
        table, reviewed = finished(key, seats)
        chart = draw_chart(reviewed.curve, [player.name for player in table.seated])
        loser = (table.state.winner + 1) % seats
        screen = review_screen(table, GAMES[key], reviewed, chart, Viewing(DEADLINE, loser, loser, public=False))
        yield "review", seats, COMMAND_LINE + PRIVATE_LINE, screen


async def test_the_camera_notices_text_that_is_cut_off(camera):
    option = discord.SelectOption(label="choice")
    short, long = (Screen(controls=[select(text, [option], Control.KEEP, row=0)]) for text in ("wide", "wide" * 20))
    assert [layout.cut_off for layout in await camera.measure_each([short, long])] == [[], ["wide" * 20]]


async def test_a_real_answer_is_taller_than_its_screen_by_the_lines_allowed_for(camera):
    demo = camera.demo
    answer = (await demo.people[0].slash(demo.channel, "help")).response
    real, drawn = await camera.measure_each([answer, help_screen(demo.services.games)])
    assert real.height - drawn.height == COMMAND_LINE + PRIVATE_LINE


@in_every_language
async def test_each_screen_fits_a_phone(camera, language):
    with words.speaking(language):
        drawn = list(other_screens(camera))
        layouts = await camera.measure_each([screen for *_, screen in drawn])
    too_tall = {
        f"{name} {case}": above + layout.height
        for (name, case, above, _), layout in zip(drawn, layouts, strict=True)
        if above + layout.height > aim(name, language)
    }
    assert not too_tall
    assert not [text for layout in layouts for text in layout.cut_off]


@in_every_language
@pytest.mark.parametrize("key", GAMES)
async def test_the_scorepad_fits_a_phone_and_roll_and_stay_keep_still(camera, key, language):
    with words.speaking(language):
        screens = [drawn(camera, table) for table in clicks(key)]
        screens = screens if language == words.ENGLISH else one_of_each_wording(screens)
        layouts = await camera.measure_each(screens)
    assert COMMAND_LINE + max(layout.height for layout in layouts) <= aim("scorepad", language)
    assert not [text for layout in layouts for text in layout.cut_off]
    for control in (Control.ROLL, Control.STAY):
        # From the bottom as well, since that is what stays put at the end of a channel.
        spots = [
            (box.x, box.y, layout.height - box.y)
            for screen, layout in zip(screens, layouts, strict=True)
            for item, box in zip(sorted(screen.controls, key=lambda item: item.row), layout.controls, strict=True)
            if split_id(item.custom_id)[0] == control
        ]
        sideways, from_top, from_bottom = (max(axis) - min(axis) for axis in zip(*spots, strict=True))
        assert max(sideways, from_top, from_bottom) <= STILL, (control, sideways, from_top, from_bottom)
