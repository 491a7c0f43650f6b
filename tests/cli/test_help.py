"""`--help` lists every command once, in groups."""

import re

import pytest

from bot.__main__ import COMMANDS, main


def help_of(capsys, *words):
    with pytest.raises(SystemExit) as stopped:
        main([*words, "--help"])
    assert stopped.value.code == 0
    return capsys.readouterr().out


def test_hosting_comes_before_the_study_of_the_games(capsys):
    _, hosting, study = re.split(r"running and hosting:|studying the games:", help_of(capsys))
    listed = [re.findall(r"^  (\S+) +[A-Z]", group, re.MULTILINE) for group in (hosting, study)]
    assert listed == [
        ["run", "demo", "doctor", "invite", "backup", "restore", "copy-db", "benchmark"],
        ["advise", "verify", "tournament", "puzzles", "calibrate", "solve", "fit"],
    ]


@pytest.mark.parametrize("columns", [60, 80])
def test_it_fits_the_terminal(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert max(map(len, help_of(capsys).splitlines())) <= columns


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_its_own(capsys, command):
    assert help_of(capsys, command).startswith(f"usage: trotter {command} ")
