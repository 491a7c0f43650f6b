import hashlib
import json
import logging
import re

import pytest

from bot.__main__ import main
from tests.support.simulator import attached


@pytest.mark.parametrize(("game", "target"), [("pigs", 50), ("chickens", 2000)])
async def test_the_fingerprint_comes_first_the_secret_last_and_the_record_verifies(
    night, game, target, tmp_path, caplog, capsys
):
    caplog.set_level(logging.DEBUG, "bot")
    lobby = await night.command(night.ann, f"{game} start", target=target)
    promised = re.search(r"`([0-9a-f]{64})`", lobby.text)[1]
    for label in ("Add computer", "Start"):
        await night.press(night.ann, label)
    secret = re.search(r"Secret `(\w+)`", (await night.finish()).text)[1]
    assert hashlib.sha256(bytes.fromhex(secret)).hexdigest() == promised
    *while_live, last = (json.dumps(request.json) for request in night.env.http_requests)
    assert secret in last
    assert secret[:16] not in "".join(while_live) + caplog.text

    [record] = (await night.press(night.cleo, "Record")).attachments
    (tmp_path / record.filename).write_bytes(attached(night.env, record))
    assert main(["verify", record.filename]) == 0
    assert promised in capsys.readouterr().out


async def test_a_stopped_game_reveals_its_secret_too(night):
    await night.begin()
    await night.press(night.ann, "Confirm", await night.command(night.ann, "pigs stop"))
    assert "Secret `" in night.pad().text
    assert (await night.press(night.bob, "Record")).attachments


async def test_odds_sets_the_servers_throws_beside_the_expected_rates(night):
    assert "Nothing to count yet" in (await night.command(night.ann, "odds")).text
    await night.begin(target=50)
    night.throws("dot+plain", "dot+plain", "dot+dot", "jowler+jowler")
    await night.finish()
    odds = await night.command(night.ann, "odds", game="pigs")
    assert len(odds.embeds) == 1
    assert "4 throws" in odds.text
    assert "` 50.0%  21.0%` Pig Out × 2" in odds.text
