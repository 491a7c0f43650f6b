"""The demo as a newcomer meets it, on a phone and in real time."""

import asyncio
import re
import sys
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

import aiohttp
import discord
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from bot.demo import open_demo
from bot.demo.guests import hosting_guests
from bot.demo.simulation import wait_until
from bot.demo.web import serve_page
from bot.demo.welcome import invitation
from bot.runtime.config import Settings
from bot.tables import chance
from bot.tables.formats.party import PartyFormat
from bot.tables.requests import TimeUp, clock_key
from bot.tables.seating import Stop
from bot.ui.art import pictures
from bot.ui.handling.services import live_game
from bot.ui.kit.screen import Screen, Upload, link_button, message_link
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
        page = await browser.new_page(viewport={"width": 390, "height": 844})
        page.set_default_timeout(PATIENCE * 1000)
        errors = []
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
        await browser.close()
        assert not errors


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
    async with open_demo(Settings(cache_folder=cache, computer_delay=0.05)) as demo, serve_page(demo) as demo.address:
        yield demo


@shared
async def served(solved_cache):
    async with in_its_own_task(live_demo(solved_cache)) as demo:
        yield demo


@each_time
async def demo(served, page):
    """On the page as Ann, in an empty channel. She begins each game."""
    if not page.url.startswith(served.address):
        await page.goto(served.address)
    await view_as(page, "Ann")
    services = served.services
    with (
        patch.object(chance, "first_seat", return_value=0),
        patch.object(services.throttle, "admit"),
        patch("bot.ui.kit.reply.PATIENCE", PATIENCE),
    ):
        yield served
    for channel_id in served.channels():
        if game_id := await services.store.directory.live_in_channel(channel_id):
            with served.env.time_context():
                await services.sessions.submit(game_id, Stop(served.people[0].id, moderator=True, confirmed=True))
            # Deleted before its last redraw, the scorepad would come back in the next test.
            await wait_until(lambda game_id=game_id: not services.publisher.can_draw(game_id), PATIENCE)
    await page.get_by_label("Message", exact=True).fill("")
    for message_id in list(served.env.backend.messages[served.channel.id]):
        served.env.backend.delete_message(served.channel.id, message_id)


def throws(*outcomes):
    script = iter(outcomes)
    return patch.object(chance, "outcome_of", lambda _table, action: next(script) if action.throws else "")


async def throw_at_party(demo, outcome):
    """Without waiting for the party's clock."""
    table = (await live_game(demo.services, demo.channel.id)).table
    with patch.object(PartyFormat, "outcome", return_value=outcome), demo.env.time_context():
        await demo.services.sessions.submit(table.id, TimeUp(clock_key(table)))


def messages(page):
    return page.locator("article")


def by_id(page, message_id):
    return page.locator(f"#message-{message_id}")


def button(message, label):
    return message.get_by_role("button", name=label).first


async def view_as(page, name):
    await page.get_by_label("Viewing as").select_option(label=name)


async def type_in(page, line):
    box = page.get_by_label("Message", exact=True)
    await box.fill(line)
    await box.press("Enter")


async def answer_to(page, action):
    """The message that an action adds, which stays the same one when others follow."""
    earlier = await messages(page).evaluate_all("all => all.map((message) => `:not(#${message.id})`).join('')")
    await action
    answer = page.locator(f"article{earlier}:has(.embed, .content)").first
    return page.locator(f"#{await answer.get_attribute('id')}")


async def send(page, line):
    return await answer_to(page, type_in(page, line))


async def choose(message, menu, option):
    await message.locator(".select", has_text=menu).click()
    await button(message.page.get_by_role("dialog"), option).click()


async def show(demo, page, screen):
    shown = by_id(page, (await demo.post(screen)).id)
    await shown.wait_for()
    return shown


async def scroll_to(page, y):
    await page.locator("#scroller").evaluate("(scroller, y) => scroller.scrollTo(0, y)", y)


async def test_a_newcomer_rolls_with_the_second_press_and_nothing_is_kept(page, command, tmp_path):
    await page.goto(command.address)
    await button(messages(page), "Pigs and Chickens").click()
    scorepad = messages(page).nth(1)
    await expect(scorepad).to_contain_text("@Ann")
    await expect(button(scorepad, ROLL)).to_be_in_viewport(ratio=1)
    await button(scorepad, ROLL).click()
    await expect(scorepad.locator("img.emoji")).to_have_count(7)
    await page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    command.terminate()
    assert await command.wait() == 0
    await expect(page.get_by_role("alert")).to_contain_text("The demo has stopped")
    assert {path.name for path in tmp_path.iterdir()} <= {"cache"}


async def test_only_the_whole_address_reaches_the_demo(served):
    origin = served.address.rsplit("/", 2)[0]
    async with aiohttp.ClientSession() as session:
        for path in ("/", "/socket", "/guess/", "/guess/socket"):
            async with session.get(origin + path) as response:
                assert (response.status, await response.text()) == (
                    404,
                    "Open the whole address that the demo printed.",
                )
        async with session.get(served.address) as response:
            assert response.headers["Referrer-Policy"] == "no-referrer"  # or a link would give the address away


async def test_a_command_runs_as_the_manual_writes_it(page, demo):
    scorepad = await send(page, "/pigs start computer:steady target:50")
    await expect(scorepad).to_contain_text(re.compile(r"Ann used /pigs.*Pass the Pigs to 50.*Barnaby", re.DOTALL))
    await expect(page.get_by_label("Message", exact=True)).to_be_empty()


async def test_a_mistaken_command_is_explained_and_stays_in_the_box(page, demo):
    await type_in(page, "/pigs start target:lots")
    await expect(page.get_by_role("alert")).to_have_text("target cannot be “lots”. Choose one of: 50, 100, 200.")
    await expect(page.get_by_label("Message", exact=True)).to_have_value("/pigs start target:lots")
    assert not demo.messages(demo.channel.id, demo.people[0].id)


async def test_a_command_can_be_picked_by_taps_with_its_values_and_send_on_screen(page, demo):
    await page.get_by_label("Commands").click()
    for pick in ("/chickens start", "opponent", "@Bob", "coach", "True", "target"):
        await page.get_by_role("listbox").get_by_text(pick, exact=True).click()
    box, send_button = page.get_by_label("Message", exact=True), button(page, "Send")
    await box.press_sequentially("5000")
    await expect(box).to_have_value("/chickens start opponent:@Bob coach:True target:5000")
    assert await box.evaluate("box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth")
    await expect(box).to_be_in_viewport(ratio=1)
    await expect(send_button).to_be_in_viewport(ratio=1)
    await expect(await answer_to(page, send_button.click())).to_contain_text(re.compile("@Bob.*5,000", re.DOTALL))


async def test_enter_completes_a_name_and_then_sends(page, demo):
    box = page.get_by_label("Message", exact=True)
    await box.fill("/hel")
    await page.get_by_role("option", name="/help").wait_for()
    await box.press("Enter")
    await expect(box).to_have_value("/help ")
    await expect(await answer_to(page, box.press("Enter"))).to_contain_text("Ann used /help")


async def test_a_press_that_crosses_a_redraw_acts_on_the_button_that_was_seen(page, demo):
    ann = demo.people[0]
    scorepad = await send(page, "/pigs start computer:steady")
    message_id = int((await scorepad.get_attribute("id")).removeprefix("message-"))
    with throws("trotter+dot", "trotter+dot"):
        await button(scorepad, ROLL).click()
        await button(scorepad, "Stay +5").hover()
        seen = await button(scorepad, "Stay +5").get_attribute("name")
        await page.mouse.down()
        await demo.press(ann, message_id, await button(scorepad, ROLL).get_attribute("name"))
        with patch.object(demo, "press", wraps=demo.press) as press:
            await asyncio.sleep(0.2)  # for the redraw to reach the page
            await page.mouse.up()
            await expect(button(scorepad, "Stay +10")).to_be_visible()
    assert press.call_args.args[2] == seen


async def test_a_stay_that_crosses_a_bust_is_too_late_and_banks_nothing(page, demo):
    scorepad = await send(page, "/pigs party pace:30")
    await view_as(page, "Bob")
    await button(scorepad, "Join").click()
    await expect(scorepad).to_contain_text("2 of 100")
    await view_as(page, "Ann")
    await button(scorepad, "Start").click()
    await expect(scorepad).to_contain_text("Round 1")

    await throw_at_party(demo, "trotter+dot")
    await button(scorepad, "Stay +5").hover()
    await page.mouse.down()
    await throw_at_party(demo, "dot+plain")
    await throw_at_party(demo, "jowler+jowler")  # so that Stay is worth 60 by the time the finger lifts
    await page.mouse.up()
    await expect(page.locator(".private")).to_contain_text("Too late")
    assert (await live_game(demo.services, demo.channel.id)).table.current.scores == (0, 0)


async def test_a_press_that_comes_to_nothing_does_not_hold_up_the_page(page, demo):
    scorepad = await send(page, "/pigs start computer:steady")
    for label in ("Stay", ROLL):  # one is disabled, and the finger slides off the other
        await button(scorepad, label).hover()
        await page.mouse.down()
        await page.mouse.move(0, 0)
        await page.mouse.up()
        await expect(await show(demo, page, Screen("news"))).to_be_in_viewport()


async def test_a_menu_shows_the_dice_that_the_game_keeps(page, demo):
    scorepad = await send(page, "/chickens start computer:steady")
    shown = scorepad.locator(".select")
    with throws("1223356", "123356"):
        await button(scorepad, ROLL).click()
        await choose(scorepad, "+150", "+100")
        await expect(shown).to_contain_text("+100")
        await button(scorepad, ROLL).click()
        await expect(shown).to_contain_text("+150")
    await choose(scorepad, "+150", "+100")
    await expect(button(scorepad, "Stay")).to_contain_text("+200")


async def test_the_same_computer_can_be_chosen_twice(page, demo):
    scorepad = await send(page, "/pigs start")
    for count in (1, 2):
        await choose(scorepad, "", "Truffle")
        await expect(scorepad.locator(".embed")).to_contain_text(re.compile("Truffle.*" * count, re.DOTALL))


async def test_the_answer_to_a_command_or_a_tap_comes_into_view_and_can_be_dismissed(page, demo):
    await show(demo, page, CHATTER)
    await scroll_to(page, -1000)
    scorepad = await send(page, "/pigs start")
    await expect(scorepad).to_be_in_viewport(ratio=0.99)

    await show(demo, page, CHATTER)
    rules = await answer_to(page, button(scorepad, "Rules").click())
    await expect(rules).to_contain_text("Only you can see this")
    await expect(button(rules, "Dismiss message")).to_be_in_viewport(ratio=1)
    await view_as(page, "Bob")
    await expect(rules).to_have_count(0)
    await view_as(page, "Ann")
    await button(rules, "Dismiss message").click()
    await expect(rules).to_have_count(0)
    await page.reload()
    await scorepad.wait_for()
    await expect(rules).to_have_count(0)


@pytest.mark.parametrize("following", [0, 1])
async def test_a_message_that_grows_keeps_its_buttons_still_also_after_viewing_as(page, demo, following):
    controls = [link_button("Here", message_link(demo.guild.id, demo.channel.id))]
    await demo.post(CHATTER)
    growing = await demo.post(Screen("short", controls=controls))
    for _ in range(following):
        await show(demo, page, CHATTER)
    await view_as(page, "Bob")
    await expect(page.get_by_label("Viewing as")).to_have_value(str(demo.people[1].id))
    await (await send(page, "hello") if following else by_id(page, growing.id)).wait_for()
    here = by_id(page, growing.id).get_by_role("link", name="Here")
    await here.evaluate("here => here.scrollIntoView({ block: 'center' })")
    before = await here.bounding_box()
    await growing.edit(content=CHATTER.content)
    await expect(by_id(page, growing.id)).to_contain_text("chatter")
    assert await here.bounding_box() == pytest.approx(before, abs=1)
    await expect(here).to_be_in_viewport(ratio=1)


async def test_the_view_stays_near_a_message_that_is_deleted(page, demo):
    _earlier, read = [await demo.post(CHATTER) for _ in range(2)]
    following = await show(demo, page, CHATTER)
    await by_id(page, read.id).evaluate("message => message.scrollIntoView()")
    await read.delete()
    await by_id(page, read.id).wait_for(state="detached")
    await expect(following).to_be_in_viewport(ratio=0.5)


async def test_a_computer_moves_by_itself_and_a_turn_ping_leaves_roll_in_view(page, demo):
    await show(demo, page, CHATTER)
    welcome = await show(demo, page, invitation(demo.services.games, demo.services.gallery))
    scorepad = await answer_to(page, button(welcome, "Pass the Pigs").click())
    with throws("dot+plain", "jowler+jowler"):
        await button(scorepad, ROLL).click()
        await expect(scorepad).to_contain_text(re.compile(r"@Ann.*60", re.DOTALL))

    with demo.env.time_context():
        demo.services.publisher.nudge(await live_game(demo.services, demo.channel.id), ping=True)
    await scorepad.wait_for(state="detached")
    await expect(button(messages(page).last, ROLL)).to_be_in_viewport(ratio=1)


async def test_a_slow_answer_is_waited_for(page, demo):
    with slow_discord(demo.env, iter([0.5, *[0] * 20]).__next__):
        await expect(await send(page, "/help")).to_contain_text("Pass the Pigs")
    await expect(page.get_by_role("alert")).to_be_hidden()


async def test_a_game_is_played_in_a_thread_that_a_link_opens(page, demo):
    await send(page, "/settings server threads:True")
    try:
        await send(page, "/pigs start computer:steady")
        await page.locator("article a[href^='#']").last.click()
        await expect(page.get_by_role("heading", level=1)).to_have_text(demo.channel.threads[-1].name)
        with throws("trotter+dot"):
            await button(messages(page), ROLL).click()
            await expect(button(messages(page), "Stay +5")).to_be_in_viewport(ratio=1)

        await page.get_by_label("Back to the channel").click()
        await expect(page.get_by_role("heading", level=1)).to_have_text("# games")
        await page.get_by_label("Channels and threads").click()
        await page.get_by_role("navigation").get_by_role("link").nth(1).click()
        await expect(button(messages(page), "Stay +5")).to_be_in_viewport(ratio=1)
        await page.go_back()
        await expect(page.get_by_role("heading", level=1)).to_have_text("# games")
    finally:
        await demo.run(demo.people[0], demo.channel, "settings server", {"threads": False})


async def test_a_link_brings_its_message_into_view(page, demo):
    target = await demo.post(Screen("target"))
    await demo.post(CHATTER)
    url = message_link(demo.guild.id, demo.channel.id, target.id)
    links = await show(demo, page, Screen(f"[masked]({url}) {url}", controls=[link_button("Button", url)]))
    for name in ("masked", "#games", "Button"):
        await scroll_to(page, 0)
        await expect(by_id(page, target.id)).not_to_be_in_viewport()
        await links.get_by_role("link", name=name).click()
        await expect(by_id(page, target.id)).to_be_in_viewport(ratio=0.99)


async def test_a_countdown_ticks(page, demo):
    countdown = (await show(demo, page, Screen(f"<t:{time.time() + 59:.0f}:R>"))).locator(".content")
    await expect(countdown).to_have_text(re.compile(r"in \d+ seconds"))
    await expect(countdown).not_to_have_text(await countdown.inner_text())


async def test_markdown_is_drawn_as_discord_draws_it(page, demo):
    role, pig = demo.guild.roles["Players"], demo.services.gallery.emojis["pig_dot"]
    lines = [f"## {pig} big", small("aside"), "> quoted", r"plain \*a\* snake_case_name **b *c*** `**d**`", "- item"]
    lines.append(f"{demo.people[1].mention} {role.mention} {demo.channel.mention}")
    shown = await show(demo, page, Screen(embeds=[discord.Embed(description="\n".join(lines))]))
    expected = {"h3": ["big"], "small": ["aside"], "blockquote": ["quoted"], "strong": ["b c"], "em": ["c"]}
    expected |= {"code": ["**d**"], "li": ["item"], ".mention": ["@Bob", "@Players", "#games"]}
    for selector, texts in expected.items():
        await expect(shown.locator(selector)).to_have_text(texts)
    await expect(shown).to_contain_text("plain *a* snake_case_name")
    await shown.locator("h3 img").evaluate("image => image.decode()")


async def test_what_people_type_stays_text(page, demo):
    typed = '<img src=x onerror="alert(1)"> <b>b</b> [x](javascript:alert(1))'
    said = (await send(page, typed)).locator(".content")
    await expect(said).to_have_text(typed)
    await expect(said.locator("img, b, a")).to_have_count(0)


async def test_pictures_are_shown_and_files_can_be_saved(page, demo):
    picture = pictures()["trophy"]
    uploads = [Upload("in.png", picture, "inside"), Upload("out.png", picture, "beside"), Upload("a.json", b"{}", "")]
    embed = discord.Embed().set_image(url="attachment://in.png").set_thumbnail(url=demo.services.gallery.urls["trophy"])
    shown = await show(demo, page, Screen(embeds=[embed], uploads=uploads))
    await expect(shown.locator(".picture img, .thumbnail")).to_have_count(3)
    await shown.locator("img").evaluate_all("images => Promise.all(images.map((image) => image.decode()))")
    async with page.expect_download() as saving:
        await shown.get_by_role("link", name="a.json").click()
    assert (await (await saving.value).path()).read_bytes() == b"{}"


async def test_a_reload_keeps_the_person_and_opens_at_the_latest_message(page, demo):
    await show(demo, page, CHATTER)
    await view_as(page, "Bob")
    await expect(await send(page, "/pigs start")).to_contain_text("Bob used /pigs")
    await page.reload()
    await expect(page.get_by_label("Viewing as")).to_have_value(str(demo.people[1].id))
    await expect(messages(page).last).to_be_in_viewport(ratio=0.99)


async def test_the_welcome_opens_a_party_where_guests_join_and_stay(page, demo):
    welcome = await show(demo, page, invitation(demo.services.games, demo.services.gallery, guests=3))
    async with hosting_guests(demo, 3, haste=50):
        scorepad = await answer_to(page, button(welcome, "Party").click())
        await expect(scorepad).to_contain_text("4 of 100")
        await button(scorepad, "Start").click()
        await expect(scorepad).to_contain_text("Round 1")
        await throw_at_party(demo, "jowler+jowler")
        for line in ("60 Eli", "60 Fay", "60 Gus", "60 Ann 0+60"):
            await expect(scorepad).to_contain_text(line)
        await expect(scorepad).not_to_contain_text(re.compile(r"(Eli|Fay|Gus) 0\+60"))


async def test_the_welcome_opens_a_tournament_whose_pings_lead_to_a_match_and_that_guests_finish(page, demo):
    def first_guest(table):
        return next(seat for seat, player in enumerate(table.seated) if player.name != "Ann")

    welcome = await show(demo, page, invitation(demo.services.games, demo.services.gallery, guests=3))
    async with hosting_guests(demo, 3, haste=50):
        card = await answer_to(page, button(welcome, "Tournament").click())
        await button(card, "Join").click()
        for name in ("Ann", "Eli", "Fay", "Gus"):
            await expect(card).to_contain_text(name)
        with throws(*["jowler+jowler"] * 3), patch.object(chance, "first_seat", first_guest):
            await button(card, "Start").click()
            await page.get_by_role("link", name="You were pinged").click()
            await button(messages(page), "Ready").click()
            await expect(page.get_by_role("log")).to_contain_text("goes through")
            await page.get_by_role("link", name="Tournament", exact=True).click()
            await expect(page.get_by_role("heading", level=1)).to_have_text("# games")
            await expect(page.get_by_role("log")).to_contain_text(re.compile("@(Eli|Fay|Gus) is the champion"))
