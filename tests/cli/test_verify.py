import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bot
from bot.__main__ import main
from bot.tables.record import LARGEST
from bot.ui.kit.text import FORMER_PLAYER
from tests.support.records import FOLDER, KEPT_RECORDS

FINISHED, STOPPED = FOLDER / "v1" / "chickens.json", FOLDER / "v1" / "pigs-stopped.json"


def refusal(capsys, file):
    assert main(["verify", str(file)]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    return err


def test_a_true_record_gets_its_result_and_the_fingerprint_to_compare():
    command = [sys.executable, "-m", "bot", "verify", FINISHED]
    done = subprocess.run(command, cwd=Path(bot.__file__).parents[1], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Verified")
    assert "Ann 2,850, Bob 1,450" in done.stdout
    assert "Ann won" in done.stdout
    assert json.loads(FINISHED.read_bytes())["fingerprint"] in done.stdout


def test_a_name_cannot_send_control_codes_to_the_terminal(capsys):
    Path("game.json").write_text(FINISHED.read_text().replace('"Ann"', r'"\u001b[2JAnn\n\ud800"'))
    assert main(["verify", "game.json"]) == 0
    assert "\n[2JAnn won." in capsys.readouterr().out


def test_a_reader_that_stops_early_gets_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bot", "verify", FINISHED]
    done = subprocess.run(
        command, cwd=Path(bot.__file__).parents[1], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_winning_move_replaced_by_a_departure_is_not_passed_off_as_an_ordinary_win(capsys):
    record = json.loads((FOLDER / "v1" / "pigs.json").read_bytes())
    scores = record["moves"][-2]["scores"]
    record["moves"][-1] = {"seat": 0, "cause": "player", "action": "leave", "outcome": "", "scores": scores, "total": 0}
    record["result"] |= {"scores": scores, "winner": 1, "places": [2, 1]}
    Path("game.json").write_text(json.dumps(record))
    assert main(["verify", "game.json"]) == 0
    out = capsys.readouterr().out
    assert f"Move {len(record['moves'])}: Ann left." in out
    assert "Bob won without reaching the target" in out
    assert "does not prove the decisions or the names" in out


@pytest.mark.parametrize("file", KEPT_RECORDS, ids=lambda file: file.stem)
def test_every_departure_and_timeout_is_listed(capsys, file):
    record = json.loads(file.read_bytes())
    names = [player["name"] or FORMER_PLAYER for player in record["players"]]
    assert main(["verify", str(file)]) == 0
    assert re.findall(r"Move (\d+): (.+?) (left|timed out)", capsys.readouterr().out) == [
        (str(number), names[move["seat"]], "timed out" if move["cause"] == "timeout" else "left")
        for number, move in enumerate(record["moves"], 1)
        if move["cause"] == "timeout" or move["action"] == "leave"
    ]


def test_a_stopped_game_is_not_passed_off_as_a_result(capsys):
    assert main(["verify", str(STOPPED)]) == 0
    assert "stopped, with no result" in capsys.readouterr().out


def test_a_changed_record_is_told_where_it_stops_matching(capsys):
    Path("game.json").write_text(FINISHED.read_text().replace('"1234"', '"1111"'))
    assert refusal(capsys, "game.json") == (
        'trotter: game.json does not match: move 2: the record gives the throw as "1111", but it should be "1234".\n'
    )


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        pytest.param(b"", "not JSON (line 1, column 1)", id="empty"),
        pytest.param(FINISHED.read_bytes()[:900], "not JSON (line", id="cut off"),
        pytest.param(b"\x89PNG\r\n\x1a\n", "not text", id="a picture"),
        pytest.param(b"[1, 2]", '"format"', id="other JSON"),
        pytest.param(b"[" * 1_000_000, "nested too deeply", id="deep"),
        pytest.param(b'{"version": ' + b"9" * 1_000_000 + b"}", "number that is too long", id="a huge number"),
        pytest.param(b'{"format": "trotter-game", "version": 1e999}', "whole number", id="infinity"),
        pytest.param(FINISHED.read_bytes().ljust(LARGEST + 1), "over 4 MB", id="oversized"),
    ],
)
def test_what_is_not_a_record_is_refused_with_the_reason(capsys, content, reason):
    Path("game.json").write_bytes(content)
    err = refusal(capsys, "game.json")
    assert err.startswith("trotter: game.json is not a game record: ")
    assert reason in err


def test_a_record_of_exactly_the_largest_size_is_read():
    Path("game.json").write_bytes(FINISHED.read_bytes().ljust(LARGEST))
    assert main(["verify", "game.json"]) == 0


@pytest.mark.parametrize("file", ["missing.json", "."])
def test_a_file_that_cannot_be_read_is_named(capsys, file):
    assert refusal(capsys, file).startswith(f"trotter: Cannot read {file}: ")
