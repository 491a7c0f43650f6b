"""The demo as a newcomer meets it, and each patch to simcord's page, on a phone."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from importlib.resources import files
from unittest.mock import patch

import discord
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from bot.demo import open_demo
from bot.demo.patches import AMENDMENTS
from bot.demo.welcome import invitation
from bot.runtime.config import Settings
from bot.tables import chance
from bot.tables.seating import Stop
from bot.tables.table import DOUBLE_TAP_SECONDS
from bot.ui.handling.services import live_game
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import small
from tests.browser.conftest import PATIENCE
from tests.browser.sharing import in_its_own_task
from tests.support.forked import environment
from tests.support.simulator import slow_discord
from tools.camera import CHROMIUM_FLAGS

pytestmark = pytest.mark.asyncio(loop_scope="module")
shared = pytest_asyncio.fixture(scope="module", loop_scope="module")
each_time = pytest_asyncio.fixture(loop_scope="module")

ROLL = re.compile("^Roll")
CHATTER = Screen("chatter\n" * 40)  # more than fills the screen


@shared
async def page(chromium):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = await browser.new_page(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE * 1000)
        await page.route(re.compile("/fonts/(?!noto-sans-latin-v)"), lambda route: route.abort())  # slow to load
        yield page
        await browser.close()


@each_time
async def command():
    """The real one, with nothing solved yet."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", "demo", env=environment(), stdout=asyncio.subprocess.PIPE
    )
    try:
        said = (await asyncio.wait_for(process.stdout.readuntil(b"Ctrl-C"), PATIENCE)).decode()
        process.address = re.search(r"http://127\.0\.0\.1:\S+", said)[0]
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


@asynccontextmanager
async def live_demo(cache):
    async with open_demo(Settings(cache_folder=cache)) as demo:
        live = asyncio.create_task(demo.keep_live())
        yield demo
        live.cancel()


@shared
async def served(solved_cache):
    async with in_its_own_task(live_demo(solved_cache)) as demo:
        yield demo


@each_time
async def demo(served, page):
    """On the page as Ann, with no game running. She begins each game."""
    if page.url != served.preview.url:
        await page.goto(served.preview.url)
    with patch.object(chance, "first_seat", return_value=0):
        yield served
    services = served.env.bot.services
    if game_id := await services.store.directory.live_in_channel(served.channel.id):
        with served.env._bot_scope():
            await services.sessions.submit(game_id, Stop(served.people[0].id, moderator=True, confirmed=True))
    for message_id in list(served.env.backend.messages[served.channel.id]):  # or each click would redraw them all
        served.env.backend.delete_message(served.channel.id, message_id)


def throws(*outcomes):
    script = iter(outcomes)
    return patch.object(chance, "outcome_of", lambda _table, action: next(script) if action.throws else "")


def messages(page):
    return page.locator("article.channel-message")


def by_id(page, message_id):
    return page.locator(f'article[data-message-id="{message_id}"]')


async def idle(page):
    await page.wait_for_function("() => window.simcordPreview?.ready && !simcordPreview.awaitingRevision", polling=50)


async def send(page, command):
    """With the keyboard alone. Returns the answer."""
    await idle(page)
    box = page.locator("#channel-composer-input")
    await box.fill(command)
    await page.get_by_role("option", name=command).first.wait_for()
    await box.press("Enter")
    async with page.expect_response("**/action"):
        await page.keyboard.press("Enter")
    await idle(page)
    return await latest(page)


async def latest(page):
    """It stays the same message when others follow."""
    return by_id(page, await messages(page).last.get_attribute("data-message-id"))


async def press(message, label):
    await message.get_by_role("button", name=label).first.click()
    await idle(message.page)


async def choose(message, text):
    menu = message.locator(".preview-select", has_text=text).first
    await menu.locator(".select-trigger").click()
    await menu.get_by_role("option", name=text).first.click()
    await idle(message.page)


async def begin(demo, page, game):
    services = demo.env.bot.services
    await press(await show(demo, page, invitation(services.games, services.gallery)), services.games[game].heading)
    return await latest(page)


async def show(demo, page, screen):
    shown = by_id(page, (await demo.post(screen)).id)
    await shown.wait_for()
    await idle(page)
    return shown


async def test_a_newcomer_rolls_with_the_second_press_and_nothing_is_kept(page, command, tmp_path):
    await page.goto(command.address)
    await press(messages(page).first, "Pigs and Chickens")
    scorepad = messages(page).nth(1)
    assert "@Ann" in await scorepad.inner_text()
    await expect(scorepad.get_by_role("button", name=ROLL)).to_be_in_viewport(ratio=1)
    await press(scorepad, ROLL)
    await page.wait_for_function("() => [...document.querySelectorAll('.embed-card img')].at(-1).naturalWidth")
    await expect(scorepad.locator("img.custom-emoji")).to_have_count(7)
    assert await page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")

    command.terminate()
    assert await command.wait() == 0
    assert {path.name for path in tmp_path.iterdir()} <= {"cache"}


async def test_each_amendment_fits_the_pinned_simcord():
    for amendment in AMENDMENTS:
        source = files("simcord.preview") / "static" / (amendment.path.lstrip("/") or "index.html")
        assert source.read_text(encoding="utf-8").count(amendment.old) == 1, amendment


async def test_a_menu_shows_the_dice_that_the_game_keeps(page, demo):
    scorepad = await begin(demo, page, "chickens")
    shown = scorepad.locator(".select-trigger")
    with throws("1223356", "123356"):
        await press(scorepad, ROLL)
        await choose(scorepad, "+100")
        await expect(shown).to_contain_text("+100")
        await press(scorepad, ROLL)
    await expect(shown).to_contain_text("+150")
    await choose(scorepad, "+100")
    await expect(scorepad.get_by_role("button", name="Stay")).to_contain_text("+200")


async def test_the_same_computer_can_be_chosen_twice(page, demo):
    scorepad = await send(page, "/pigs start")
    for _ in range(2):
        await choose(scorepad, "Truffle")
    assert (await scorepad.locator(".embed-card").inner_text()).count("Truffle") == 2


async def test_the_answer_to_a_command_or_a_tap_comes_into_view(page, demo):
    await show(demo, page, CHATTER)
    await page.locator("#channel-timeline").evaluate("timeline => timeline.scrollTo(0, 0)")
    scorepad = await send(page, "/pigs start")
    await expect(scorepad).to_be_in_viewport(ratio=0.99)

    await show(demo, page, CHATTER)
    await demo.env.advance_time(DOUBLE_TAP_SECONDS)
    await press(scorepad, "Join")  # refused, as she has a seat
    await expect(messages(page).last).to_contain_text("Only you can see this")
    await expect(messages(page).last).to_be_in_viewport(ratio=0.99)


async def test_the_view_stays_near_a_message_that_is_deleted(page, demo):
    _earlier, read = [await demo.post(CHATTER) for _ in range(2)]
    following = await show(demo, page, CHATTER)
    await by_id(page, read.id).evaluate("message => message.scrollIntoView()")
    await read.delete()
    await by_id(page, read.id).wait_for(state="detached")
    await idle(page)
    await expect(following).to_be_in_viewport(ratio=0.5)


async def test_a_computer_moves_by_itself_and_a_turn_ping_leaves_roll_in_view(page, demo):
    await show(demo, page, CHATTER)
    scorepad = await begin(demo, page, "pigs")
    with throws("dot+plain", "jowler+jowler"):
        await press(scorepad, ROLL)
        await expect(scorepad).to_contain_text(re.compile(r"@Ann.*60", re.DOTALL))
    await page.locator("#channel-timeline").evaluate("timeline => timeline.scrollBy(0, -100)")

    services = demo.env.bot.services
    with demo.env._bot_scope():
        services.publisher.nudge(await live_game(services, demo.channel.id), ping=True)
    await scorepad.wait_for(state="detached")
    await expect(messages(page).last.get_by_role("button", name=ROLL)).to_be_in_viewport(ratio=1)


async def test_a_slow_answer_is_waited_for(page, demo):
    with slow_discord(demo.env, iter([1.3, *[0] * 20]).__next__):
        await send(page, "/help")
    await expect(page.locator("#channel-composer-input")).to_be_empty()


async def test_small_print_and_quotes_end_with_their_line(page, demo):
    shown = await show(demo, page, Screen(embeds=[discord.Embed(description=f"{small('aside')}\n> quoted\nplain")]))
    await expect(shown.locator(".markdown-subtext")).to_have_text("aside")
    await expect(shown.locator("blockquote")).to_have_text("quoted")


async def test_a_click_counts_when_the_page_is_behind(page, demo):
    async def from_long_ago(route):
        await route.continue_(post_data=route.request.post_data_json | {"published_revision": 0})

    scorepad = await send(page, "/pigs start")
    await page.route("**/action", from_long_ago, times=1)
    await press(scorepad, "Add computer")
    await expect(scorepad.locator(".embed-card")).to_contain_text("Barnaby")


async def test_a_reload_keeps_the_person_and_opens_at_the_latest_message(page, demo):
    ann, bob, *_ = demo.people
    await show(demo, page, CHATTER)
    await page.get_by_label("Viewing as").select_option(str(bob.id))
    await page.wait_for_function("id => simcordPreview.viewerId == id", arg=str(bob.id))
    await send(page, "/pigs start")
    await page.reload()
    await idle(page)
    await expect(page.get_by_label("Viewing as")).to_have_value(str(bob.id))
    await expect(messages(page).last).to_be_in_viewport(ratio=0.99)
    await page.get_by_label("Viewing as").select_option(str(ann.id))
