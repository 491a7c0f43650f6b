"""docs/fair-dice.md is a specification, so its checker, vectors and examples are run against the bot."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from bot.__main__ import main
from bot.catalog import RULES
from bot.games.dice import KeyedDice, fingerprint
from bot.games.pigs import POSITIONS
from bot.games.rules import CONTINUE, ROLL
from bot.tables.record import verify
from tests.support.gathering import Gathering
from tests.support.records import FOLDER, KEPT_RECORDS
from tests.support.sitting import ANN, BOB, CAT, Sitting
from tests.support.variants import every_variant, short_target

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "fair-dice.md").read_text(encoding="utf-8")
SECRET = bytes.fromhex(re.search(r"^secret +(\w+)$", PAGE, re.MULTILINE)[1])


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def rows(heading):
    """The cells of the table whose header starts so."""
    _, _, *lines = PAGE[PAGE.index(f"| {heading} |") :].partition("\n\n")[0].splitlines()
    return [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]


@pytest.fixture
def script(tmp_path):
    (tmp_path / "check.py").write_text(block("python"))
    return tmp_path / "check.py"


@pytest.fixture
def checker(script):
    return runpy.run_path(str(script))


@pytest.mark.parametrize("file", KEPT_RECORDS, ids=lambda file: file.stem)
def test_the_checker_accepts_the_kept_records_with_nothing_but_the_standard_library(script, file):
    done = subprocess.run([sys.executable, "-I", "-S", script, file], capture_output=True, text=True, check=True)
    assert done.stdout.startswith(f"{verify(file.read_bytes(), RULES).throws} throws match")


@every_variant
def test_the_checker_agrees_with_games_played_today(checker, capsys, rules, house):
    for seed in range(10):
        sitting = Sitting(rules.key, people=3, computers=seed % 5, seed=seed, target=short_target(rules), **house)
        checker["check"](json.loads(sitting.start().play_at_random(seed, mishaps=0.05).record()))
        assert capsys.readouterr().out.startswith(f"{sitting.table.throws} throws match")


def test_the_checker_agrees_with_parties_played_today(checker, capsys):
    for seed in range(10):
        party = Gathering(6, seed=seed, target=50).start().play_at_random(seed, mishaps=0.1)
        checker["check"](json.loads(party.record()))
        assert capsys.readouterr().out.startswith(f"{party.table.throws} throws match")


@pytest.mark.parametrize(
    ("true", "false", "complaint"),
    [('"1234"', '"1111"', "Move 2"), ('"first": 1', '"first": 0', "first player"), ('"593c', '"0000', "fingerprint")],
)
def test_the_checker_catches_a_change(checker, true, false, complaint):
    with pytest.raises(SystemExit, match=complaint):
        checker["check"](json.loads((FOLDER / "v1" / "chickens.json").read_text().replace(true, false)))


def test_the_ranges_of_the_pigs_are_the_games_and_the_checkers(checker):
    ranges = {pig.partition("`")[0]: [*map(int, numbers.split(" to "))] for numbers, pig in rows("Number | Pig")}
    sizes = [(pig, last - first + 1) for pig, (first, last) in ranges.items()]
    assert sizes == [(pig, position.times_seen) for pig, position in POSITIONS.items()]
    assert checker["PIGS"] == {pig: last for pig, (_, last) in ranges.items()}


def test_the_worked_example():
    assert f"fingerprint  {fingerprint(SECRET)}" in PAGE
    for message, digest, limit, remainder, _ in rows("Message | Digest"):
        counter, draw = map(int, message.split(":"))
        dice = KeyedDice(SECRET, counter)
        assert [dice.below(2**256) for _ in range(draw + 1)][-1] == int(digest, 16)
        assert int(digest, 16) % int(limit) == int(remainder)


@pytest.mark.parametrize("row", rows("Counter | Pigs"), ids=lambda row: row[0])
def test_the_vectors_of_whole_throws(checker, row):
    counter, *throws = row
    positions = [
        Sitting().script(),
        Sitting(piggyback=False).script(),
        Sitting("chickens").script(),
        Sitting("chickens").script("roll 1234445"),  # the best keep leaves two dice
    ]
    assert throws == [
        table.rules.draw(table.current, ROLL._replace(keep=table.keep), KeyedDice(SECRET, int(counter)))
        for table in (sitting.table for sitting in positions)
    ]
    ways = [("throw_pigs", True), ("throw_pigs", False), ("throw_dice", 7), ("throw_dice", 2)]
    assert throws == [checker[throw](checker["draws"](SECRET, counter), how) for throw, how in ways]


def test_the_example_record_verifies_and_has_the_fields_that_are_written_today():
    example, written = json.loads(block("json")), json.loads(Sitting().start().play_at_random().record())
    assert verify(block("json").encode(), RULES).current.scores == (0, 6)
    assert (list(example), list(example["moves"][0])) == (list(written), list(written["moves"][0]))


def test_the_command_prints_what_the_page_shows(capsys, monkeypatch):
    command, _, output = block("console").partition("\n")
    monkeypatch.chdir(ROOT)
    assert main(command.removeprefix("$ python -m bot ").split()) == 0
    assert capsys.readouterr().out == output


class TestThePointsForACheckerOfScores:
    BUST, BANK_100, BANK_1000 = ("roll 2233446",), ("roll 1223346", "stay:1"), ("roll 1112346", "stay:111")

    def final_round(self, **seats):
        return Sitting("chickens", target=500, final_round=True, **seats)

    def test_the_tie_that_it_links_to(self):
        link, scores, winner = re.search(r"\(([^)]+)\), which ends ([\d, ]+) and is won by seat (\d)", PAGE).groups()
        state = verify((ROOT / "docs" / link).read_bytes(), RULES).current
        assert (state.scores, state.winner) == (tuple(map(int, scores.split(","))), int(winner))

    def test_computers_tied_before_the_final_round_has_ended_are_parted_by_seat(self):
        sitting = self.final_round(people=1, computers=2).script(*self.BUST * 2, *self.BANK_100, *self.BUST)
        state = sitting.script(*self.BANK_100).leave(ANN).state
        assert (state.scores, state.winner) == ((0, 100, 100), 1)

    def test_a_player_who_goes_out_keeps_their_score(self):
        sitting = Sitting(people=3).script("roll trotter+dot", "stay", *["roll dot+plain"] * 2, "roll piggyback")
        assert (sitting.state.out, sitting.state.scores) == ((0,), (5, 0, 0))

    @pytest.mark.parametrize(("leaver", "stands"), [(None, False), (BOB, False), (ANN, True), (CAT, True)])
    def test_a_pass_or_a_departure_in_turn_withdraws_the_offer_to_continue(self, leaver, stands):
        sitting = Sitting("chickens", people=3).script(*self.BANK_100)
        assert (CONTINUE in (sitting.leave(leaver) if leaver else sitting.time_up()).table.actions) == stands

    def test_a_players_own_move_clears_their_timeout(self):
        sitting = Sitting("chickens").script().time_up().script(*self.BUST)
        assert sitting.table.warned == {0}
        assert sitting.script("roll 1223346").time_up().state.out == ()

    def test_the_final_round_goes_on_without_its_leader_and_a_tie_goes_to_who_banked_first(self):
        sitting = self.final_round(people=3).script(*self.BUST * 2, *self.BANK_100, *self.BANK_1000).leave(ANN)
        assert sitting.script(*self.BANK_100).state.winner is None
        assert (sitting.script(*self.BUST).state.scores, sitting.state.winner) == ((1000, 100, 100), 2)

    def test_a_tie_of_players_who_never_banked_goes_to_the_lowest_seat(self):
        sitting = self.final_round(people=3).script(*self.BUST, *self.BANK_1000).leave(BOB).script(*self.BUST * 2)
        assert (sitting.state.scores, sitting.state.winner) == ((0, 1000, 0), 0)
