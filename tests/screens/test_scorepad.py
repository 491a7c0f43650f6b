"""What a scorepad tells, and that it keeps its shape. tests/browser measures the same in pixels."""

from dataclasses import replace

import pytest

from bot.games.dice import fingerprint
from bot.tables.players import Person
from bot.tables.results import Update
from bot.tables.seating import Abandon, Join, Stop
from bot.tables.table import NO_SERVER, Phase, StopReason
from bot.ui.kit.ids import Control
from bot.ui.scorepad.drawing import draw_scorepad
from tests.screens.contract import payload
from tests.screens.scenes import GAMES, galleries, sittings, tables_of
from tests.support.seen import Text, control_of
from tests.support.sitting import ANN, BOB, NAMES, STRANGER, Sitting

DEADLINE = 1_800_000_000


def drawn(table, deadline=None):
    return draw_scorepad(GAMES, galleries()[1], Update(table, deadline, None, False, {}))


def text_of(table, deadline=None):
    screen = drawn(table, deadline)
    return Text.of(screen.content, screen.embeds)


def story_of(table):
    return Text(drawn(table).embeds[0].description)


def offered(table):
    return {control_of(item) for item in drawn(table).controls if not item.disabled}


def direct(table):
    return table._replace(setup=replace(table.setup, guild_id=NO_SERVER))


def test_a_running_scorepad_keeps_its_lines_its_rows_and_the_length_of_roll(game):
    def shape(table):
        rows = payload(drawn(table, DEADLINE))["components"]
        [roll] = (row["components"][0] for row in rows if f":{Control.ROLL}:" in row["components"][0]["custom_id"])
        return text_of(table, DEADLINE).count("\n"), len(rows), len(roll["label"])

    for sitting in sittings(game.key):
        running = [table for table in tables_of(sitting) if table.phase is Phase.PLAYING]
        assert len(set(map(shape, running[:25] + running[-5:]))) <= 1


def test_two_people_of_one_name_are_told_apart_in_every_phase():
    sitting = Sitting(people=0).do(Join(Person(ANN, "Sam")), Join(Person(BOB, "Sam")))
    tables = [sitting.table, sitting.script("roll snouter+dot", "stay", "roll dot+plain").table]
    tables.append(tables[-1]._replace(phase=Phase.STOPPED))
    tables.append(sitting.leave(BOB).table)
    assert all("Sam (2)" in text_of(table) for table in tables)
    assert "Sam (2)" in story_of(tables[1])


@pytest.mark.parametrize(("timer", "in_turns"), [(90, False), (599, False), (600, True), (86_400, True)])
def test_a_slow_lobby_gives_its_length_in_turns(timer, in_turns):
    lobby = drawn(Sitting(timer=timer).table)
    lengths = [lobby.embeds[0].description, lobby.controls[-1].options[0].description]
    assert ["turns each" in length for length in lengths] == [in_turns] * 2


def test_only_the_lobby_shows_the_fingerprint():
    sitting = Sitting(target=50)
    tables = [sitting.table, sitting.script().table, sitting.script("roll jowler+jowler").table]
    assert [fingerprint(sitting.setup.secret)[:8] in text_of(table) for table in tables] == [True, False, False]


class TestRunning:
    @pytest.mark.parametrize("move", ["stay:111", "roll:111 1234", "roll:111 2346"])
    def test_a_keep_of_fewer_dice_is_named(self, move):
        assert "only 1 1 1" in text_of(Sitting("chickens").script("roll 1111235", move).table)
        assert "only" not in text_of(Sitting("chickens").script("roll 1112346", move).table)

    def test_the_deadline_is_a_fixed_time_and_has_a_date_in_a_slow_game(self):
        assert f"<t:{DEADLINE}:T>" in text_of(Sitting().script().table, DEADLINE)
        assert f"<t:{DEADLINE}:f>" in text_of(Sitting(timer=86_400).script().table, DEADLINE)
        assert "<t:" not in text_of(Sitting().script().table)

    def test_only_unusual_house_rules_are_named(self, game):
        for table in (sitting.table for sitting in sittings(game.key) if sitting.table.state):
            footer, house = drawn(table).embeds[0].footer.text or "", table.options.house
            assert all(
                (rule.title in footer) == ((rule.key in house) != rule.default) for rule in game.rules.house_rules
            )

    def test_a_turn_that_banks_itself_says_so_once(self):
        table = Sitting("chickens").script("roll 1112225", "roll:111222 5").table
        assert story_of(table).about("Ann").shows(1250)
        assert text_of(table).numbers.count(1250) == 2  # and as her score

    def test_the_roll_is_in_words_beside_its_pictures(self):
        assert "1 2 3 4 4 4 5" in text_of(Sitting("chickens").script("roll 1234445").table)
        assert "2 2 3 3 4 4 6" in text_of(Sitting("chickens").script("roll 2233446").table)

    def test_an_offer_shows_both_chances_to_bust_and_whose_it_was(self):
        table = Sitting("chickens").script("roll 1234445", "stay:14445").table
        assert story_of(table).shows(550, 44, 1)
        assert text_of(table).about("Ann").shows(550, 550)

    @pytest.mark.parametrize(("key", "bust"), [("pigs", "roll dot+plain"), ("chickens", "roll 2233446")])
    def test_a_direct_table_can_be_given_up_and_carried_on(self, key, bust):
        extras, sitting = {Control.GIVE_UP, Control.CARRY_ON}, Sitting(key, people=1, computers=1)
        own, theirs = sitting.script().table, sitting.script(bust).table
        assert (offered(own) | offered(theirs)) & extras == {Control.GIVE_UP}
        assert not offered(Sitting(key).script().table) & extras
        assert offered(direct(own)) & extras == {Control.GIVE_UP}
        assert offered(direct(theirs)) == {*extras, Control.RULES}
        assert drawn(direct(own)).content != drawn(own).content


class TestEnded:
    def test_a_winning_turn_of_several_throws_gives_its_total(self):
        assert story_of(Sitting("chickens", target=1100).script("roll 1223346", "roll:1 111234").table).shows(
            1000, 1100
        )
        assert story_of(Sitting(target=50).script("roll snouter+dot", "roll snouter+snouter").table).shows(40, 50)
        assert "this turn" not in story_of(Sitting(target=50).script("roll jowler+jowler").table)

    @pytest.mark.parametrize("first", [0, 1])
    def test_a_tie_says_who_banked_it_first(self, first):
        turn = ("roll 1112346", "stay:111")
        sitting = Sitting("chickens", target=500, final_round=True).script(*["roll 2233446"] * first, *turn, *turn)
        verdict = Text(story_of(sitting.table).splitlines()[-1])
        assert (verdict.names(NAMES), verdict.numbers) == ([NAMES[first]], [1000])

    def test_computers_left_level_are_told_from_one_in_the_lead(self):
        level = Sitting(people=1, computers=2).script().leave(ANN).table
        ahead = Sitting(people=1, computers=2).script("roll dot+plain", "roll dot+dot", "stay").leave(ANN).table
        verdicts = [Text(story_of(table).splitlines()[-1]) for table in (level, ahead)]
        assert [(verdict.names(NAMES), verdict.numbers) for verdict in verdicts] == [([], [0]), ([], [])]

    def test_whoever_does_not_count_is_named_once_more(self):
        early = Sitting().script("roll dot+plain").leave(BOB).table
        late = Sitting().script("roll dot+plain", "roll dot+plain").leave(BOB).table
        assert text_of(early).count("Bob") == text_of(late).count("Bob") + 1 == text_of(direct(early)).count("Bob") + 1

    @pytest.mark.parametrize(
        ("stopper", "shown"), [(Person(BOB, "Bob"), "Bob"), (STRANGER, "Zed"), (Person(1, "Ann"), "Ann (2)")]
    )
    def test_a_stopped_game_names_who_stopped_it(self, stopper, shown):
        sitting = Sitting().script().do(Stop(stopper.user_id, moderator=True, confirmed=True, name=stopper.name))
        assert f"**{shown}**" in story_of(sitting.table)

    def test_each_reason_for_stopping_has_its_own_words(self):
        assert len({story_of(Sitting().script().do(Abandon(reason)).table) for reason in StopReason}) == len(StopReason)
