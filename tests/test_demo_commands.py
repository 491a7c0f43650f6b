"""Commands as they are typed in the demo."""

import re
from pathlib import Path
from unittest.mock import patch

import pytest
import pytest_asyncio

from bot.demo import open_demo
from bot.demo.commands import CommandLine
from bot.demo.simulation import NotDone
from bot.runtime.config import Settings
from tests.browser.sharing import in_its_own_task

pytestmark = pytest.mark.asyncio(loop_scope="module")
ROOT = Path(__file__).parent.parent


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def demo(solved_cache):
    async with in_its_own_task(open_demo(Settings(cache_folder=solved_cache))) as demo:
        demo.add_member("friend")
        yield demo


def typed(demo, line, person=0):
    return CommandLine(demo, demo.people[person], demo.channel, line)


async def read(demo, line):
    """The command's name and options, with a person, role or channel as its name."""
    with patch.object(demo, "run") as run:
        await typed(demo, line).run()
    *_, name, options = run.call_args.args
    return name, {key: getattr(value, "name", value) for key, value in options.items()}


@pytest.mark.parametrize(
    ("line", "name", "options"),
    [
        ("/help", "help", {}),
        (" /Pigs  Start\nTarget: 50 coach:true ", "pigs start", {"target": 50, "coach": True}),
        ("/pigs start computer:steady coach:False", "pigs start", {"computer": "steady", "coach": False}),
        ("/pigs start opponent:@Bob timer:60", "pigs start", {"opponent": "Bob", "timer": 60}),
        ("/pigs start opponent:bob", "pigs start", {"opponent": "Bob"}),
        ("/leaderboard game:Pass the Pigs season:2", "leaderboard", {"game": "pigs", "season": 2}),
    ],
)
async def test_a_line_is_read_as_discord_would_send_it(demo, line, name, options):
    assert await read(demo, line) == (name, options)


async def test_every_command_with_options_in_the_manual_can_be_pasted(demo):
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    lines = {line for page in pages for line in re.findall(r"`(/[a-z -]+ \w+:[^`]+)`", page.read_text("utf-8"))}
    lines.discard("/settings server language:it")  # the example of a language that a host adds
    assert "/pigs start computer:steady" in lines
    for line in lines:
        assert (await read(demo, line))[1], line


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("/pig start", "There is no command /pig start."),
        ("/pigs start targt:50", "“targt:50” is not an option of /pigs start. Write name:value, with one of: "),
        ("/help me", "“me” is not an option of /help. It has none."),
        ("/pigs start timer:soon", "timer takes a whole number, not “soon”."),
        ("/pigs start timer:", "timer needs a value."),
        ("/pigs start timer:20 timer:30", "timer is given twice."),
        ("/pigs start opponent:@Zoe", "opponent cannot be “@Zoe”. Choose one of: @Ann, @Bob"),
        ("/tournament start", "/tournament start needs game."),
    ],
)
async def test_a_mistake_is_named(demo, line, reason):
    with pytest.raises(NotDone, match=re.escape(reason)):
        await read(demo, line)


async def test_an_admins_command_is_neither_offered_to_others_nor_run_for_them(demo):
    assert await typed(demo, "/settings").suggest()
    assert not await typed(demo, "/settings server", person=1).suggest()
    with pytest.raises(NotDone, match=r"Bob may not use /settings server\. View as Ann first"):
        await typed(demo, "/settings server", person=1).run()


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("/pigs sta", ["/pigs start ", "/pigs status "]),
        ("/pigs start ta", ["/pigs start target:"]),
        ("/pigs start coach:", ["/pigs start coach:True ", "/pigs start coach:False "]),
        ("/pigs start computer:ste", ["/pigs start computer:steady "]),
        ("/pigs start coach:True co", ["/pigs start coach:True computer:"]),
        ("/pigs party play:True target:50 ", ["/pigs party play:True target:50 pace:"]),
        ("/leaderboard game:Pass the ", ["/leaderboard game:pigs "]),
    ],
)
async def test_suggestions_complete_the_end_of_the_line(demo, line, lines):
    suggested = [each.line for each in await typed(demo, line).suggest()]
    assert suggested == lines
