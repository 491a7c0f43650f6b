"""What every answer to an interaction has in common."""

import pytest

from bot.ui.kit.ids import Control
from bot.ui.kit.reply import UNKNOWN_CHANNEL
from tests.support import simulator
from tests.support.traffic import requests_made

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def in_a_new_kind_of_channel(payload):
    payload["channel"] = {"id": "1234", "type": 99}


@pytest.mark.parametrize("command", ["pigs start", "pigs party", "pigs status", "pigs leave", "pigs stop", "review"])
async def test_a_channel_with_no_id_is_refused_rather_than_shared_with_every_other(night, command):
    with simulator.rewriting_interactions(in_a_new_kind_of_channel):
        assert (await night.command(night.ann, command)).content == str(UNKNOWN_CHANNEL)
    assert not night.services.sessions


async def test_a_click_in_such_a_channel_is_refused_and_what_needs_no_channel_works(night):
    lobby = await night.command(night.ann, "pigs start")
    with simulator.rewriting_interactions(in_a_new_kind_of_channel):
        assert (await night.press(night.bob, Control.JOIN, lobby)).content == str(UNKNOWN_CHANNEL)
        for command in ("help", "forget-me"):
            assert (await night.command(night.bob, command)).buttons
    assert await night.seated() == ["Ann"]


async def test_an_interaction_that_discord_does_not_know_is_tried_once(night):
    night.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=None)
    with requests_made(night.env) as made:
        await night.ann.slash(night.channel, "help")
    assert len(made) == 1
