"""The demo as a newcomer meets it: the real command, in a real browser."""

import asyncio
import re
import shutil
import sys

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.forked import environment
from tests.support.optional import require

PATIENCE = 60  # seconds; only a failure waits this long


@pytest.fixture
async def demo(solved_cache):
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "bot",
        "demo",
        env=environment(CACHE_DIR=str(solved_cache)),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        process.said = (await asyncio.wait_for(process.stdout.readuntil(b"Ctrl-C"), PATIENCE)).decode()
        process.address = re.search(r"http://127\.0\.0\.1:\S+", process.said)[0]
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


@pytest.fixture
async def page():
    chromium = require(shutil.which("chromium") or shutil.which("google-chrome"), "Chromium")
    expect.set_options(timeout=PATIENCE * 1000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield await browser.new_page(viewport={"width": 390, "height": 844})
        await browser.close()


async def send(page, command):
    box = page.locator("#channel-composer-input")
    await box.press_sequentially(command)
    await box.press("Enter")
    await page.get_by_role("button", name="Send").click()


async def test_it_says_what_to_type_keeps_nothing_and_stops_cleanly(demo, tmp_path):
    assert "/pigs start" in demo.said
    demo.terminate()
    assert await demo.wait() == 0
    assert not list(tmp_path.iterdir())


async def test_a_click_counts_when_the_page_is_behind(page, demo):
    async def from_long_ago(route):
        await route.continue_(post_data=route.request.post_data_json | {"published_revision": 0})

    await page.goto(demo.address)
    await send(page, "/pigs start")
    pad = page.locator("article.channel-message").last
    await expect(pad).to_contain_text("Players · 1 of 8")
    await page.route("**/action", from_long_ago)
    async with page.expect_request("**/action"):
        await pad.get_by_role("button", name="Add computer").click()
    await expect(pad).to_contain_text("Players · 2 of 8")


async def test_a_person_plays_a_computer_whose_moves_appear_by_themselves(page, demo):
    await page.goto(demo.address)
    await send(page, "/pigs start")
    pad = page.locator("article.channel-message").last
    await pad.get_by_role("button", name="Add computer").click()
    await expect(pad).to_contain_text("Players · 2 of 8")
    await pad.get_by_role("button", name="Start").click()

    roll = pad.get_by_role("button", name=re.compile("^Roll"))
    await expect(roll).to_be_visible()
    while "is playing" not in (text := await pad.inner_text()) and "wins!" not in text:
        if "your turn" in text:
            await roll.click(timeout=PATIENCE * 1000)
        await expect(pad).not_to_have_text(text, use_inner_text=True)
    await expect(pad).to_contain_text(re.compile("your turn|wins!"))
    await page.wait_for_function("() => [...document.querySelectorAll('article img')].some(i => i.naturalWidth)")
    assert await page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
