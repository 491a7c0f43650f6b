"""The real bot, played in the pseudo-language, sends no English."""

import pytest
from PIL import ImageDraw

from bot import catalog
from bot.strategy.puzzles import dealing
from bot.ui.connection.clicks import ROUTES
from bot.ui.features import all_features, settings
from bot.ui.features.review import chart
from bot.ui.features.schedule import commands as schedule
from bot.ui.features.tournament import commands as tournament
from bot.ui.kit import limits
from bot.ui.kit.ids import Control
from bot.words import languages, native_name
from tests.screens.contract import texts
from tests.screens.explorer import Explorer
from tests.screens.pseudo import everyone_speaks_pseudo, speaking_pseudo, unmarked
from tests.screens.scenes import GAMES

ONLY_ON_OLD_MESSAGES = {Control.LEVEL, Control.REMOVE}
TESTED_APART = (tournament.FEATURE, schedule.FEATURE, settings.FEATURE)  # by test_tournament.py and test_schedule.py


@pytest.fixture
def pseudo_speakers():
    with everyone_speaks_pseudo():
        yield


@pytest.fixture
def pseudo_language():
    with speaking_pseudo():
        yield


def sent(night):
    """The texts of every message, and the names of threads."""
    for request in night.env.http_requests:
        if isinstance(body := request.json, dict):
            yield from (text for _, text in texts(body.get("data") or body))
            if request.path.endswith("/threads"):
                yield body["name"]


def english_in(written):
    return "\n".join(sorted({" ".join(found): repr(text) for text in written if (found := unmarked(text))}.values()))


@pytest.mark.engines("sqlite")
async def test_every_command_and_control(pseudo_speakers, night, monkeypatch):
    monkeypatch.setattr(limits, "COMMANDS", 10_000)
    monkeypatch.setattr(dealing, "GAMES", 3)
    explorer = Explorer(night)
    await explorer.explore(explorer.empty, night.cleo)
    await explorer.organise()
    await explorer.explore(explorer.challenge, night.bob)
    await explorer.stop_threads()
    await explorer.go_elsewhere()
    await explorer.click_through("daily")
    for key in catalog.RULES:
        explorer.game = key
        await explorer.play_through()
        await explorer.explore(explorer.empty, night.ann)
    # What follows is alike in every game.
    for scene in (explorer.lobby, explorer.running, explorer.crowded):
        await explorer.explore(scene, night.cleo)
    for scene in (explorer.lobby, explorer.running, explorer.forfeited):
        await explorer.explore(scene, night.ann)
    for key in catalog.RULES:
        explorer.game = key
        await explorer.try_options(night.ann)
    await explorer.explore(explorer.party, night.ann, commands=False)
    await explorer.look_around()
    await explorer.idle()
    assert not (english := english_in(sent(night))), english
    elsewhere = {control for feature in TESTED_APART for control in feature.routes}
    unpressed = set(ROUTES) - ONLY_ON_OLD_MESSAGES - elsewhere - explorer.pressed
    assert not unpressed, f"give the explorer a scene in which these controls appear: {sorted(map(str, unpressed))}"


def test_the_descriptions_of_commands(pseudo_language):
    def described(command):
        yield command.description
        if command.group:
            yield command.group.description
        for option in command.options.values():
            yield from {option.description, *(option.choices or {}).values()} - set(map(native_name, languages()))

    commands = [command for feature in all_features() for command in feature.commands(GAMES)]
    assert not (english := english_in(str(text) for command in commands for text in described(command))), english


@pytest.mark.parametrize("seats", [2, 3])
def test_the_chart(pseudo_language, seats, monkeypatch):
    drawn = []
    monkeypatch.setattr(ImageDraw.ImageDraw, "text", lambda _draw, _at, text, *_, **__: drawn.append(text))
    chart.draw_chart([[1 / seats] * seats, [1] + [0] * (seats - 1)], ["🐷"] * seats)
    assert len(drawn) > seats
    assert not (english := english_in(drawn)), english
