import json

import pytest

from bot.__main__ import main


@pytest.fixture
def advise(solved_cache, monkeypatch, capsys):
    monkeypatch.setenv("CACHE_DIR", str(solved_cache))
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)

    def run(words):
        try:
            status = main(["advise", *words.split()])
        except SystemExit as refusal:
            status = refusal.code
        return status, *capsys.readouterr()

    return run


def test_json_is_one_plain_object(advise):
    assert advise("pigs --me 50 --opponent 50 --turn 20 --json") == (
        0,
        '{"roll": 0.636396, "stay": 0.639741, "best": "stay"}\n',
        "",
    )


def test_text_marks_the_best_option(advise):
    _, out, _ = advise("pigs --me 50 --opponent 50 --turn 20")
    heading, *options = out.splitlines()
    assert "exact" in heading
    assert [line.split() for line in options] == [["roll", "63.64%"], ["stay", "63.97%", "best"]]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("pigs --me 0 --opponent 0 --turn 22 --no-piggyback", {"roll": 0.604387, "stay": 0.602866, "best": "roll"}),
        ("pigs --me 0 --opponent 0 --turn 0 --target 50", {"roll": 0.543325, "best": "roll"}),
        ("chickens --me 0 --opponent 0 --turn 0 --target 1000", {"roll": 0.699716, "best": "roll"}),
        ("chickens --me 0 --opponent 0 --turn 550 --dice 2", {"roll": 0.515333, "stay": 0.554184, "best": "stay"}),
        ("chickens --me 0 --opponent 0 --turn 550 --dice 0", {"stay": 0.554184, "best": "stay"}),
        (
            "chickens --me 0 --opponent 0 --turn 400 --dice 4 --hot-dice",
            {"roll": 0.531763, "stay": 0.517935, "best": "roll"},
        ),
        (
            "chickens --me 0 --opponent 1000 --pot 1000 --dice 4",
            {"continue": 0.414502, "fresh": 0.35617, "best": "continue"},
        ),
        (
            "chickens --me 9500 --opponent 10000 --turn 450 --dice 1 --final-round",
            {"roll": 1 / 6, "stay": 0, "best": "roll", "estimate": True},
        ),
    ],
)
def test_options_reach_the_solver(advise, words, expected):
    status, out, _ = advise(f"{words} --json")
    assert status == 0
    assert json.loads(out) == pytest.approx(expected, abs=0.0001)


def test_several_opponents_are_taken_in_seat_order(advise):
    _, out, _ = advise("pigs --me 0 --opponent 32,0 --turn 6 --target 50 --json")
    solved_for_three = {"roll": 0.2644, "stay": 0.1431, "best": "roll", "estimate": True}
    assert json.loads(out) == pytest.approx(solved_for_three, abs=0.015)
    assert advise("pigs --me 0 --opponent 0,32 --turn 6 --target 50 --json")[1] != out


def test_the_total_on_offer_comes_from_the_last_opponent(advise):
    assert json.loads(advise("chickens --me 0 --opponent 0,1000 --pot 1000 --dice 4 --json")[1])["best"] == "continue"


def test_in_a_final_round_only_the_opponents_before_the_one_who_began_it_are_yet_to_play(advise):
    chased, safe = (
        json.loads(advise(f"chickens --me 9500 --opponent {rivals} --turn 600 --dice 2 --final-round --json")[1])
        for rivals in ("9900,10000", "10000,9900")
    )
    assert safe["stay"] == 1
    assert chased["stay"] < 0.5


def test_with_hot_dice_no_dice_left_means_all_seven(advise):
    none, seven = (advise(f"chickens --me 0 --opponent 0 --turn 900 --dice {n} --hot-dice")[1] for n in (0, 7))
    assert "roll" in none
    assert none == seven


def test_a_position_beyond_the_table_is_called_an_estimate(advise):
    _, out, _ = advise("chickens --me 0 --opponent 0 --turn 300 --dice 4 --target 50000")
    assert "an estimate" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pigs --me 90 --opponent 0 --turn 10", "your 100, turn total included, has already won"),
        ("pigs --me 0 --opponent 100 --turn 10", "opponent's 100 has already won"),
        ("pigs --me -1 --opponent 0 --turn 10", "--me: must be at least 0"),
        ("pigs --me ten --opponent 0 --turn 10", "'ten' is not a whole number"),
        ("pigs --me 0 --opponent 0", "--turn"),
        ("pigs --me 0 --opponent 5,100 --turn 10", "opponent's 100 has already won"),
        ("pigs --me 0 --opponent 5, --turn 10", "'' is not a whole number"),
        ("pigs --me 0 --opponent 1,2,3,4,5,6,7,8 --turn 10", "at most 7 opponents"),
        ("chickens --me 0 --opponent 0,0,0,0,0,0,0,0 --turn 0", "at most 7 opponents"),
        ("chickens --me 0 --opponent 1,000 --turn 0", "commas separate opponents"),
        ("chickens --me 0 --opponent 0,75 --turn 0", "multiple of 50"),
        ("chickens --me 0 --opponent 400,0 --pot 400 --dice 3", "cannot have less"),
        ("pigs --me 0 --opponent 0 --turn 5 --dice 2", "no dice"),
        ("pigs --me 0 --opponent 20 --pot 20", "no turn total is passed on"),
        ("pigs --me 0 --opponent 0 --turn 5 --hot-dice", "Leave out --hot-dice"),
        ("pigs --me 0 --opponent 0 --turn 5 --target 75", "one of 50, 100, 200"),
        ("chickens --me 0 --opponent 0 --turn 0 --target 100", "from 500 to 100,000"),
        ("chickens --me 25 --opponent 0 --turn 100 --dice 3", "multiple of 50"),
        ("chickens --me 0 --opponent 0 --turn 100", "--dice"),
        ("chickens --me 0 --opponent 0 --turn 100 --dice 7", "at most 6 dice"),
        ("chickens --me 0 --opponent 0 --turn 100 --dice 8 --hot-dice", "only 7 dice"),
        ("chickens --me 0 --opponent 0 --turn 0 --dice 3", "all 7 dice"),
        ("chickens --me 0 --opponent 100 --pot 400 --dice 3", "cannot have less"),
        ("chickens --me 0 --opponent 400 --pot 400 --dice 0", "not passed on"),
        ("chickens --me 10000 --opponent 0 --turn 0 --final-round", "you play no more"),
        ("chickens --me 0 --opponent 5000000 --turn 0 --final-round", "no game gets as far"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(advise, words, cause):
    status, out, err = advise(words)
    assert status != 0
    assert not out
    assert cause in err
