import hashlib
import json
import logging
import re

import pytest

from bot.__main__ import main
from bot.games.pigs import PIG_OUT
from bot.ui.kit.ids import Control
from tests.support.simulator import attached


async def revealed(night):
    """Where a player reads the secret of a game that has ended."""
    return (await night.press(night.cleo, Control.RECORD)).text


@pytest.mark.parametrize(("game", "target"), [("pigs", 50), ("chickens", 2000)])
async def test_the_fingerprint_comes_first_the_secret_last_and_the_record_verifies(
    night, game, target, tmp_path, caplog, capsys
):
    caplog.set_level(logging.DEBUG, "bot")
    lobby = await night.command(night.ann, f"{game} start", target=target)
    promised = re.search(r"(?<!<t:)\b[0-9a-f]{8,64}\b", lobby.text)[0]
    for control in (Control.ADD, Control.START):
        await night.press(night.ann, control)
    secret = (await night.table()).setup.secret.hex()
    fingerprint = hashlib.sha256(bytes.fromhex(secret)).hexdigest()
    assert fingerprint.startswith(promised)
    await night.finish()
    *while_live, _final = (json.dumps(request.json) for request in night.env.http_requests)
    assert secret[:16] not in "".join(while_live) + caplog.text
    shown = await revealed(night)
    assert secret in shown
    assert fingerprint in shown

    [record] = (await night.press(night.cleo, Control.RECORD)).attachments
    (tmp_path / record.filename).write_bytes(attached(night.env, record))
    assert main(["verify", record.filename]) == 0
    assert fingerprint in capsys.readouterr().out


async def test_a_stopped_game_reveals_its_secret_too(night):
    await night.begin()
    await night.confirm(night.ann, await night.command(night.ann, "pigs stop"))
    assert (await night.last_table()).setup.secret.hex() in await revealed(night)
    assert (await night.press(night.bob, Control.RECORD)).attachments


async def test_odds_sets_the_servers_throws_beside_the_expected_rates(night):
    empty = await night.command(night.ann, "odds")
    assert empty.embeds
    assert not empty.text.numbers
    await night.begin(target=50)
    night.throws("dot+plain", "dot+plain", "dot+dot", "jowler+jowler")
    await night.finish()
    odds = await night.command(night.ann, "odds", game="pigs")
    pigs, chickens = (night.services.games[game].presenter for game in ("pigs", "chickens"))
    assert str(chickens.title) not in odds.text
    assert odds.text.shows(4)
    assert odds.text.about(pigs.kinds[PIG_OUT]).shows(50, 21, 2)
