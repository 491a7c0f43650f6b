import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.catalog import RULES
from bot.games.dice import fingerprint
from bot.tables.players import Person
from bot.tables.record import LARGEST, Malformed, Mismatch, verify
from bot.tables.seating import Forget, Join, Leave
from tests.support.records import FOLDER, KEPT_RECORDS
from tests.support.sitting import ANN, BOB, PEOPLE, Sitting
from tests.support.variants import every_variant, short_target

# These files are a promise to everyone who has downloaded a record. Add to them; never rewrite one.
ENDINGS = {
    "v1/chickens": ((2850, 1450), 0),
    "v1/chickens-final-round-tie": ((1100, 500, 1100), 2),
    "v1/chickens-hot-dice": ((3200, 1500), 0),
    "v1/chickens-leaver": ((2200, 650, 1450), 0),
    "v1/chickens-tie-last-person-leaves": ((800, 0, 800), 2),
    "v1/party": ((51, 45, 51, 0), 0),
    "v1/pigs": ((52, 15), 0),
    "v1/pigs-piggy-back": ((0, 11, 20), 2),
    "v1/pigs-stopped": ((30, 0), None),
    "v1/pigs-timeouts": ((10, 5, 51), 2),
}
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


def kept(name):
    return json.loads((FOLDER / "v1" / f"{name}.json").read_bytes())


def check(record):
    return verify(json.dumps(record).encode(), RULES)


def changed(record, path, value):
    record = holder = copy.deepcopy(record)
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    return record


def paths(value):
    """The way to everything inside a JSON value."""
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [(step, *rest) for step, part in inside for rest in ((), *paths(part))]


class TestExport:
    @every_variant
    @settings(max_examples=10)
    @given(seed=st.integers(0, 2**32), people=st.integers(2, 5), computers=st.integers(0, 3), moves=st.integers(0, 400))
    def test_a_finished_or_stopped_game_verifies_to_the_same_end(self, rules, house, seed, people, computers, moves):
        sitting = Sitting(rules.key, people=people, computers=computers, seed=seed, target=short_target(rules), **house)
        if sitting.start().play_at_random(seed, mishaps=0.05, moves=moves).table.live:
            sitting.stop()
        played, verified = sitting.table, verify(sitting.record(), RULES)
        assert (verified.state, verified.phase, verified.options) == (played.state, played.phase, played.options)

    @pytest.mark.parametrize(
        "sitting", [Sitting(), Sitting().start(), Sitting().stop()], ids=["lobby", "live", "closed"]
    )
    def test_the_secret_is_given_out_only_after_a_game(self, sitting):
        with pytest.raises(ValueError, match="has been played"):
            sitting.record()

    def test_it_names_those_who_played_by_seat_and_holds_no_user_id(self):
        raw = Sitting(people=3).do(Leave(ANN), Leave(BOB), Join(PEOPLE[0])).start().play_at_random().record()
        assert [player["name"] for player in json.loads(raw)["players"]] == ["Cat", "Ann"]
        assert str(ANN).encode() not in raw
        assert verify(raw, RULES).current.winner is not None

    def test_a_forgotten_person_has_no_name_in_it(self):
        raw = Sitting().start().play_at_random().do(Forget(BOB)).record()
        assert [player.name for player in verify(raw, RULES).seated] == ["Ann", ""]

    def test_any_name_survives(self):
        name = '"\\\n豚\U0001f437'
        raw = Sitting().do(Join(Person(7, name))).start().stop().record()
        assert verify(raw, RULES).player_at(2).name == name

    def test_eight_careless_players_going_to_the_highest_target_stay_well_under_the_limit(self):
        assert len(Sitting("chickens", people=8, target=100_000).start().play_at_random().record()) < LARGEST / 3


class TestKeptRecords:
    @pytest.mark.parametrize("file", KEPT_RECORDS, ids=lambda file: file.stem)
    def test_every_later_version_verifies_them(self, file):
        state = verify(file.read_bytes(), RULES).current
        assert (state.scores, state.winner) == ENDINGS[f"{file.parent.name}/{file.stem}"]

    def test_none_has_gone_missing(self):
        assert len(KEPT_RECORDS) == len(ENDINGS)

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    def test_saving_one_from_an_editor_does_no_harm(self, encoding):
        text = json.dumps(kept("pigs") | {"note": "my best game"}, indent=4, sort_keys=True).replace("\n", "\r\n")
        assert verify(text.encode(encoding), RULES).current.winner == 0


class TestTampering:
    @pytest.mark.parametrize(
        ("name", "path", "value", "complaint"),
        [
            ("chickens", ["secret"], "00" * 32, "the secret does not have the record's fingerprint"),
            ("chickens", ["fingerprint"], "00" * 32, "the secret does not have the record's fingerprint"),
            ("chickens", ["first"], 0, "the first seat as 0, but it should be 1"),
            ("chickens", ["moves", 1, "outcome"], "1111", 'move 2: .* throw as "1111", but it should be "1234"'),
            ("chickens", ["moves", 2, "outcome"], "1", "move 3: .* throw"),
            ("chickens", ["moves", 2, "scores"], [0, 350], r"move 3: .* scores .* should be \[0, 300\]"),
            ("chickens", ["moves", 2, "scores"], [False, 300.0], "move 3: .* scores"),
            ("chickens", ["moves", 3, "total"], 350, "move 4: .* total as 350, but it should be 300"),
            ("chickens", ["moves", 3, "seat"], 1, "move 4: .* seat as 1, but it should be 0"),
            ("chickens", ["moves", 3, "seat"], -2, "move 4: seat -2 is not in the game"),
            ("chickens", ["moves", 2, "action"], "stay:111", "move 3: .* not allowed"),
            ("chickens", ["moves", 0, "action"], "roll:", "move 1: .* not allowed"),
            ("chickens", ["moves", 0, "action"], "stop", "move 1: .* not allowed"),
            ("chickens", ["moves", 1, "action"], "roll:11", "move 2: .* throw"),
            ("chickens", ["moves", 0, "cause"], "timeout", "move 1: .* not allowed"),
            ("chickens", ["moves", 0, "cause"], "computer", "move 1: .* not allowed"),
            ("chickens", ["options", "target"], 500, "move 6: .* scores"),
            ("chickens", ["options", "hot_dice"], True, "move 9: .* scores"),
            ("chickens", ["options", "final_round"], True, "move 22: .* scores"),
            ("chickens", ["result", "winner"], 1, "the result's winner as 1, but it should be 0"),
            ("chickens", ["result", "winner"], False, "the result's winner"),
            ("chickens", ["result", "scores"], [2850, 2000], "the result's scores"),
            ("chickens", ["result", "places"], [1, 1], "the result's places"),
            ("chickens", ["result", "ending"], "stopped", "the result's ending"),
            ("pigs-stopped", ["result", "ending"], "finished", "the result's ending"),
            ("pigs-stopped", ["moves", 0, "outcome"], "trotter+dot", "move 1: .* throw"),
            ("pigs-stopped", ["moves", 0, "cause"], "player", "move 1: .* not allowed"),
            ("pigs-stopped", ["players", 1, "computer"], None, "move 1: .* not allowed"),
            ("party", ["moves", 0, "outcome"], "jowler+jowler", "move 1: .* throw"),
            ("party", ["moves", 0, "seat"], 0, "move 1: .* not allowed"),
            ("party", ["moves", 0, "cause"], "player", "move 1: .* not allowed"),
            ("party", ["moves", 0, "action"], "stay", "move 1: .* not allowed"),
            ("party", ["players", 0, "computer"], "steady", "computers"),
            ("party", ["result", "winner"], 3, "the result's winner"),
            ("pigs-piggy-back", ["options", "piggyback"], False, 'move 8: .* throw as "piggyback"'),
        ],
    )
    def test_a_changed_value_is_pointed_out(self, name, path, value, complaint):
        with pytest.raises(Mismatch, match=complaint):
            check(changed(kept(name), path, value))

    def test_another_secret_with_its_own_fingerprint_gives_other_throws(self):
        with pytest.raises(Mismatch, match=r"first seat|move 1"):
            check(kept("chickens") | {"secret": "00" * 32, "fingerprint": fingerprint(bytes(32))})

    @pytest.mark.parametrize("name", ["pigs", "chickens"])
    def test_dropping_any_move_is_noticed(self, name):
        record = kept(name)
        for number in range(len(record["moves"])):
            with pytest.raises(Mismatch, match=r"move \d+|the result"):
                check(record | {"moves": record["moves"][:number] + record["moves"][number + 1 :]})

    def test_dropping_or_repeating_any_move_of_a_party_that_changes_a_score_is_noticed(self):
        moves = (record := kept("party"))["moves"]
        for number in (number for number, move in enumerate(moves) if move["action"] != "attend"):
            for copies in (0, 2):
                with pytest.raises(Mismatch):
                    check(record | {"moves": moves[:number] + [moves[number]] * copies + moves[number + 1 :]})

    def test_a_move_after_the_end_is_noticed(self):
        record = kept("chickens")
        with pytest.raises(Mismatch, match="move 23: the game was already over"):
            check(record | {"moves": record["moves"] + record["moves"][-1:]})

    @pytest.mark.parametrize(
        ("after", "cause", "action"),
        [(2, "player", "pass"), (4, "timeout", "pass"), (2, "timeout", "leave"), (2, "system", "leave")],
        ids=["a pass by choice", "a timeout that does not bank", "removal at the first timeout", "removal by the host"],
    )
    def test_a_turn_cannot_be_taken_away_in_a_way_that_no_table_would(self, after, cause, action):
        record = kept("pigs-stopped")
        move = {"seat": 0, "cause": cause, "action": action, "outcome": "", "scores": [0, 0], "total": 0}
        with pytest.raises(Mismatch, match=f"move {after + 1}: .* not allowed"):
            check(record | {"moves": [*record["moves"][:after], move]})

    def test_names_are_not_covered(self):
        assert check(changed(kept("pigs"), ["players", 0, "name"], "Zed")).player_at(0).name == "Zed"

    def test_a_record_cut_short_passes_as_a_stopped_game(self):
        record = kept("pigs-stopped")
        assert check(record | {"moves": record["moves"][:5]}).throws == 4


class TestMalformedRecords:
    @pytest.mark.parametrize(
        ("path", "value", "complaint"),
        [
            (["format"], "chess", "format"),
            (["version"], 2, "a newer Trotter"),
            (["version"], True, '"version"'),
            (["game"], "chess", "a newer Trotter"),
            (["rules_version"], 2, "a newer Trotter"),
            (["options", "head_start"], True, 'house rule "head_start" is unknown; a newer Trotter'),
            (["secret"], "abc", "64 hexadecimal digits"),
            (["players"], [], "2 to 8 players"),
            (["players"], [{"name": "Ann"}] * 9, "2 to 8 players"),
            (["players", 0], "Ann", '"name"'),
            (["players", 0, "name"], "e" + "\u0301" * 64, "name is longer than Discord allows"),
            (["players", 0, "computer"], "wizard", "level"),
            (["options", "target"], 10**18, "target"),
            (["options", "piggyback"], 1, "piggyback"),
            (["moves"], {}, '"moves"'),
            (["moves", 1], None, 'move 2: "seat"'),
            (["moves", 1, "cause"], "fate", "move 2: its cause"),
            (["result"], None, '"result"'),
        ],
    )
    def test_the_refusal_names_the_field(self, path, value, complaint):
        with pytest.raises(Malformed, match=complaint):
            check(changed(kept("pigs"), path, value))

    def test_an_unknown_house_rule_that_is_off_does_no_harm(self):
        assert check(changed(kept("pigs"), ["options", "head_start"], False)).current.winner == 0

    def test_a_missing_winner_is_not_taken_for_no_winner(self):
        record = kept("pigs-stopped")
        del record["result"]["winner"]
        with pytest.raises(Malformed, match='"winner" is missing'):
            check(record)

    def test_a_field_cannot_show_a_reader_one_value_and_the_checker_another(self):
        text = json.dumps(kept("chickens")).replace('"winner": 0', '"winner": 1, "winner": 0')
        with pytest.raises(Malformed, match='"winner" twice'):
            verify(text.encode(), RULES)

    def test_nesting_is_refused_at_every_depth_around_pythons_limits(self):
        text = json.dumps(changed(kept("pigs-stopped"), ["moves", 0, "scores"], "here"))
        for depth in (*range(850, 1010), *range(1400, 1510), 100_000):
            with pytest.raises((Malformed, Mismatch)):
                verify(text.replace('"here"', "[" * depth + "]" * depth).encode(), RULES)

    @pytest.mark.parametrize(
        "value",
        ["roll:\r\x1b[2KVerified", "\ud800", "x" * 10_000, 10**4000],
        ids=["codes", "surrogate", "long", "huge"],
    )
    def test_a_complaint_about_any_field_is_one_short_plain_line(self, value):
        record, complaints = kept("pigs-stopped"), []
        for path in paths(record):
            try:
                check(changed(record, path, value))
            except (Malformed, Mismatch) as error:
                complaints.append(str(error))
        assert complaints
        assert [text for text in complaints if len(text) > 200 or not text.isprintable()] == []

    @settings(max_examples=300)
    @given(
        st.sampled_from([(name, path) for name in ("pigs-stopped", "party") for path in paths(kept(name))]), json_values
    )
    def test_any_value_anywhere_is_refused_or_leaves_the_game_as_it_was(self, where, value):
        name, path = where
        with suppress(Malformed, Mismatch):
            assert check(changed(kept(name), path, value)).current.scores == ENDINGS[f"v1/{name}"][0]
