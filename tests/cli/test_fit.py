import re

import pytest

from bot.__main__ import main
from bot.games.pigs import Pigs
from bot.strategy import model


@pytest.fixture(autouse=True)
def cache(solved_cache, monkeypatch):
    monkeypatch.setenv("CACHE_DIR", str(solved_cache))


def test_fitting_makes_the_numbers_that_ship(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Pigs, "targets", (50,))  # the others take many seconds each
    assert main(["fit", "pigs", "--games", "1000", "--into", str(tmp_path / "new")]) == 0
    assert capsys.readouterr().out.count("Wrote") == 1
    fitted = model.load("pigs-50", tmp_path / "new")
    assert fitted.coefficients == pytest.approx(model.shipped("pigs-50").coefficients, abs=0.2)


def test_a_folder_that_cannot_be_written_is_refused_before_any_work(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["fit", "--into", str(tmp_path / "file" / "models")]) == 1
    assert capsys.readouterr().err.startswith("trotter: Cannot write to")


def test_calibration_lists_buckets_with_margins_for_each_size(capsys):
    assert main(["calibrate", "chickens", "--target", "1000", "--seats", "3", "5", "--games", "120"]) == 0
    out = capsys.readouterr().out
    assert re.findall(r"(\d) seats, the worst bucket.*: [+-][\d.]+ ± [\d.]+", out) == ["3", "5"]
    assert len(re.findall(r"^ +20-30% +\d+ +2\d\.\d% +\S+ ± \S+ +\S+ ± \S+$", out, re.MULTILINE)) == 2


def test_too_few_games_name_no_worst_bucket(capsys):
    assert main(["calibrate", "pigs", "--target", "50", "--seats", "3", "--games", "2"]) == 0
    assert "play more games" in capsys.readouterr().out


def test_mean_luck_comes_with_its_margin(capsys):
    words = "calibrate chickens --target 1000 --final-round --seats 2 --games 40 --luck steady"
    assert main(words.split()) == 0
    luck, margin = re.search(r"2 seats: mean luck (\S+) ± (\S+)", capsys.readouterr().out).groups()
    assert abs(float(luck)) < float(margin)


def test_two_seats_have_no_model_to_calibrate(capsys):
    assert main(["calibrate", "pigs", "--seats", "2"]) == 1
    assert "3 seats or more" in capsys.readouterr().err
