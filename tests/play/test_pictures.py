import re

import pytest

from bot.ui.art import pictures
from bot.ui.kit import emojis
from bot.ui.kit.ids import Control
from tests.support.seen import Text

EMOJI = r"<:(\w+)_[0-9a-f]{6}:\d+>"


def uploads(night):
    return [r.json["name"] for r in night.env.http_requests if r.method == "POST" and r.path.endswith("/emojis")]


async def test_pictures_are_uploaded_once_and_again_only_if_redrawn(night, monkeypatch):
    night.env.backend.application_emojis.clear()
    for _ in range(2):
        await night.restart()
    assert len(uploads(night)) == len(pictures())
    monkeypatch.setattr(emojis, "pictures", lambda: {**pictures(), "trophy": pictures()["chicken"]})
    await night.restart()
    assert [name[:-7] for name in uploads(night)[len(pictures()) :]] == ["trophy"]


@pytest.mark.parametrize(
    ("game", "throw", "pictured"),
    [
        ("pigs", "razorback+snouter", ["pig_snouter", "pig_razorback"]),
        ("pigs", "oinker", ["pig_oinker"]),
        ("chickens", "1223346", ["kept_1", "die_2", "die_2", "die_3", "die_3", "die_4", "die_6"]),
    ],
)
async def test_a_throw_is_pictured_without_an_upload(night, game, throw, pictured):
    await night.begin(game)
    night.throws(throw)
    scorepad = await night.press(night.ann, Control.ROLL)
    assert re.findall(EMOJI, scorepad.text) == pictured
    assert not scorepad.attachments
    assert game == "chickens" or "/emojis/" in str([embed.to_dict() for embed in scorepad.embeds])


async def test_if_discord_refuses_the_pictures_text_does_the_job(night):
    night.env.inject_error("*", "/applications/*/emojis", status=403, times=None)
    await night.restart()
    await night.begin("chickens", target=1000)
    night.throws("1223346")
    lines = (await night.press(night.ann, Control.ROLL)).text.splitlines()
    assert any(Text(line).shows(1, 2, 2, 3, 3, 4, 6) for line in lines)
    assert not re.search(EMOJI, (await night.finish()).text + (await night.command(night.ann, "pigs rules")).text)


async def test_pictures_that_discord_refused_are_offered_again_within_hours(night):
    night.env.inject_error("*", "/applications/*/emojis", status=403)
    await night.restart()
    assert not night.services.gallery.emojis
    await night.wait(6 * 3600 + 1)
    assert len(night.services.gallery.emojis) == len(pictures())


@pytest.mark.parametrize(("status", "retried_after"), [(400, 6 * 3600 + 1), (500, 2)])
async def test_one_refused_picture_withholds_no_other(night, status, retried_after):
    night.env.backend.application_emojis.clear()
    night.env.inject_error("POST", "/applications/*/emojis", status=status)
    await night.restart()
    assert list(night.services.gallery.emojis) == list(pictures())[1:]
    await night.wait(retried_after)
    assert set(night.services.gallery.emojis) == set(pictures())
    assert len(uploads(night)) == len(pictures()) + 1


async def test_a_passing_error_only_delays_the_pictures(night):
    night.env.inject_error("*", "/applications/*/emojis", times=3)
    await night.restart()
    await night.wait(10)
    assert re.search(EMOJI, (await night.command(night.ann, "pigs rules")).text)
