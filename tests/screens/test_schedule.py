"""The home channel, the schedule and the trophies send no English in the pseudo-language."""

import discord
import pytest

from bot.ui.features import settings
from bot.ui.features.schedule import commands
from bot.ui.features.schedule.cards import CardControl
from bot.ui.features.schedule.listing import ListControl
from bot.ui.features.standings.controls import StandingsControl
from bot.ui.kit import limits
from bot.ui.kit.ids import Control, split_id
from tests.screens.pseudo import PSEUDO, everyone_speaks_pseudo
from tests.screens.test_unmarked_text import english_in, sent
from tests.support import simulator
from tests.support.calendar import ZONE, Calendar

pytestmark = pytest.mark.engines("sqlite")

LANGUAGE_CHECKS = ("storage.games", "storage.tournaments", "ui.features.standings.champions")


@pytest.fixture
async def days(night, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS", 10_000)
    for module in LANGUAGE_CHECKS:  # each forgets a stored language that it does not know
        monkeypatch.setattr(f"bot.{module}.languages", lambda: [PSEUDO])
    for module in ("homes", "schedule"):
        monkeypatch.setattr(f"bot.storage.{module}.nearest_language", str)
    with everyone_speaks_pseudo():
        yield Calendar(night)


@pytest.fixture
def pressed(monkeypatch):
    """The controls that have been used."""
    controls, send_click = set(), simulator.send_click

    def noting(person, message, custom_id, *values):
        controls.add(split_id(custom_id)[0])
        return send_click(person, message, custom_id, *values)

    monkeypatch.setattr(simulator, "send_click", noting)
    return controls


def english(night):
    return english_in(text.replace(ZONE.key, "") for text in sent(night))


async def choose_first(night, control, listing):
    return await night.choose(night.ann, control, listing.select(control).options[0].value, listing)


async def test_every_command_and_control_of_a_home_and_its_schedule(night, days, pressed):
    role, ann = night.guild.create_role("Players", mentionable=True), night.ann
    await days.add()
    for bad in ({"timezone": "Mars"}, {"role": night.guild.default_role}):
        await days.set_home(**bad)
    await days.set_home(role=role, seasons="monthly", morning=False)
    await days.listing()
    for options in ({"time": "8"}, {"time": "soon"}, {"target": 70}, {"event": "chickens", "target": 70}):
        await days.add(**options)
    for event, day, once in [("party", "daily", False)] * 2 + [("pigs", "friday", True), ("chickens", "monday", False)]:
        await days.add(event, day, once=once, target=500 if event == "chickens" else 50)
    await days.go(1, "12:00")
    [card] = days.cards()
    for control in (CardControl.IN, CardControl.OUT, CardControl.IN):
        await night.press(night.bob, control, card)
    await night.command(ann, "pigs start")
    await days.go(1, "19:55")
    await night.press(night.cleo, CardControl.IN, card)
    await days.go(1, "20:00")
    await night.press(night.cleo, CardControl.IN, card)
    for day in (2, 3):
        await days.go(day, "19:55")
        await days.go(day, "20:00")
    await choose_first(night, ListControl.RESUME, await days.listing())
    await night.confirm(ann, await choose_first(night, ListControl.REMOVE, await days.listing()))
    await days.go(4, "20:00")
    simulator.deny_the_bot(night.env, night.channel, discord.Permissions(embed_links=True))
    await night.env.settle()
    await days.listing()
    await night.press(ann, settings.NO_ROLE, await night.command(ann, "settings show"))
    await night.confirm(ann, await night.command(ann, "settings home-off"))
    assert pressed == {*commands.ROUTES, *settings.FEATURE.routes}
    assert not (found := english(night)), found


async def test_a_monday_morning_a_scheduled_party_a_new_season_and_the_trophies(night, days):
    await days.go(4, "12:00")
    await days.set_home(seasons="monthly")
    await days.add(day="monday", time="10h", target=50, once=True)
    await night.quick_win(night.bob, night.cleo)
    await days.solve(night.bob, "Bob")
    await days.go(5, "09:00")
    assert [len(post.embeds[0].fields) for post in days.mornings()] == [3]
    await days.go(5, "09:55")
    for person in (night.bob, night.cleo):
        await night.press(person, Control.JOIN)
    await night.command(night.bob, "pigs stop")
    night.throws("jowler+jowler", "jowler+jowler", "trotter+trotter", "dot+dot")
    await days.go(5, "10:00")
    await night.wait(40)
    await days.go(1, "09:00", month=2)
    stats = await night.command(night.bob, "stats")
    assert stats.embeds[0].description.count("🏆") == 2
    await night.press(night.bob, StandingsControl.FEATS, stats)
    assert not (found := english(night)), found
