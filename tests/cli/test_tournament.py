import re

import pytest

from bot.__main__ import main


@pytest.fixture
def tournament(solved_cache, monkeypatch, capsys):
    monkeypatch.setenv("CACHE_DIR", str(solved_cache))

    def run(words):
        assert main(["tournament", *words.split()]) == 0
        return capsys.readouterr()

    return run


def results(out):
    return re.findall(r"(\w+) against (\w+) +([\d.]+)% ± ([\d.]+)%", out)


@pytest.mark.parametrize("words", ["pigs --target 50", "chickens --target 1000 --hot-dice --final-round --seats 3"])
def test_every_pairing_gets_a_rate_and_a_margin(tournament, words):
    out, err = tournament(f"{words} --games 20")
    assert [row[:2] for row in results(out)] == [("perfect", "steady"), ("perfect", "beginner"), ("steady", "beginner")]
    assert "steady against beginner: 100%" in err


def test_the_seed_decides_the_result(tournament):
    first, again, other = (results(tournament(f"pigs --games 40 --seed {seed}").out) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("words", "cause"), [("--games 0", "must be at least 1"), ("--seats 9", "invalid choice")])
def test_bad_options_are_refused(capsys, words, cause):
    with pytest.raises(SystemExit):
        main(["tournament", "pigs", *words.split()])
    assert cause in capsys.readouterr().err
