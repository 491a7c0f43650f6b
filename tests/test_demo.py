"""The demo without its page: commands as they are typed, and guests."""

import re
from argparse import Namespace
from pathlib import Path
from unittest.mock import patch

import discord
import pytest
import pytest_asyncio
from discord import app_commands

from bot.cli.demo import run
from bot.demo import open_demo
from bot.demo.commands import CommandLine
from bot.demo.guests import hosting_guests
from bot.demo.simulation import NotDone, wait_until
from bot.errors import Fatal
from bot.runtime.config import Settings
from bot.tables import chance
from bot.ui.handling.services import live_game
from tests.browser.sharing import in_its_own_task
from tests.support.simulator import PATIENCE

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
    with patch.object(demo, "run") as sent:
        await typed(demo, line).run()
    *_, name, options = sent.call_args.args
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


async def test_roles_channels_and_the_bots_own_suggestions_reach_a_command(demo):
    received = []

    async def cities(_interaction, text):
        return [app_commands.Choice(name=city, value=f"Europe/{city}") for city in ("Berlin", "Rome") if text in city]

    @app_commands.command()
    @app_commands.autocomplete(zone=cities)
    async def plan(interaction: discord.Interaction, at: str, zone: str, role: discord.Role, home: discord.TextChannel):
        received.extend([at, zone, role.name, home.name])
        await interaction.response.send_message("Planned")

    demo.env.bot.tree.add_command(plan)
    await demo.env.bot.tree.sync()
    with demo.env.time_context():
        [berlin] = await typed(demo, "/plan at:Friday 19:30 zone:Ber").suggest()
        assert (berlin.label, berlin.line) == ("Berlin", "/plan at:Friday 19:30 zone:Europe/Berlin ")
        await typed(demo, f"{berlin.line} role:@Players home:#games").run()
    assert received == ["Friday 19:30", "Europe/Berlin", "Players", "games"]


async def test_a_guest_accepts_a_challenge_and_plays_chickens(demo):
    with demo.env.time_context(), patch.object(chance, "first_seat", return_value=1):
        async with hosting_guests(demo, 1, haste=100):
            await typed(demo, "/chickens start opponent:@Eli").run()
            her_turn = f"{demo.people[0].mention}, your turn"
            await wait_until(lambda: her_turn in demo.messages(demo.channel.id)[-1].content, PATIENCE)
    table = (await live_game(demo.services, demo.channel.id)).table
    assert (table.threw, table.in_turn.name) == ({1}, "Ann")


@pytest.mark.parametrize("guests", [-1, 100])
async def test_more_guests_than_a_party_has_room_for_are_refused(guests):
    with pytest.raises(Fatal, match="--guests must be from 0 to 99"):
        run(Namespace(port=None, guests=guests))
