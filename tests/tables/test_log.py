from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import catalog
from bot.games.rules import MAX_SEATS, ROLL, STAY, IllegalMove, Verb
from bot.tables import record
from bot.tables.entries import Cause, Entry
from bot.tables.log import apply, replay, steps
from bot.tables.players import Level
from bot.tables.refusals import Refusal
from bot.tables.requests import ComputerMove, Pick, Play, Start, TimeUp, clock_key
from bot.tables.seating import AddComputer, Forget, Join, Leave, RemoveComputer, Stop
from bot.tables.table import Phase
from tests.support.sitting import BOB, CAT, PEOPLE, Sitting
from tests.support.variants import every_variant, short_target


def any_request(table, chance):
    """Whatever anyone might ask, in turn or not. Moves are the most common, so that games get somewhere."""
    person, version = chance.choice(PEOPLE[:4]), table.version - (chance.random() < 0.1)
    who = person.user_id
    if table.phase is Phase.PLAYING and chance.random() < 0.9:
        action = chance.choice(table.actions)
        if table.in_turn.level:
            return ComputerMove(version, action)
        mover = table.in_turn.user_id or who
        return chance.choice([Pick(mover, version, action.keep), *[Play(mover, version, action.verb)] * 3])
    waited_for = table.phase is Phase.PLAYING and not table.in_turn.level
    common = [
        Join(person),
        AddComputer(who, chance.choice(list(Level)), version),
        RemoveComputer(who, chance.randrange(MAX_SEATS)),
        Start(who),
        Play(who, version, chance.choice(list(Verb))),
        TimeUp(clock_key(table) - (not waited_for)),
    ]
    rare = [Leave(who, confirmed=True), Leave(who), Forget(who), Stop(who, moderator=False, confirmed=True)]
    return chance.choice(common if chance.random() < 0.8 else rare)


@every_variant
@settings(max_examples=25)
@given(chance=st.randoms(use_true_random=True))
def test_whatever_is_asked_the_log_replays_to_the_table_and_its_record_verifies(rules, house, chance):
    sitting = Sitting(rules.key, seed=chance.random(), target=short_target(rules), **house)
    for _ in range(300):
        with suppress(Refusal):
            sitting.do(any_request(sitting.table, chance))
        table = sitting.table
        assert len(set(table.seats)) == len(table.seats) <= MAX_SEATS
        assert table.people or not table.live
        assert bool(table.actions) == (table.phase is Phase.PLAYING)
    if sitting.table.live:
        sitting.stop()
    assert replay(sitting.empty, sitting.entries) == sitting.table
    if sitting.table.state:
        assert record.verify(sitting.record(), catalog.RULES).state == sitting.state


@every_variant
def test_a_game_resumed_from_any_point_of_its_log_ends_the_same(rules, house):
    whole = Sitting(rules.key, people=3, computers=1, target=short_target(rules), **house).start()
    whole.play_at_random(mishaps=0.05)
    for cut in range(0, len(whole.entries), 7):
        assert replay(replay(whole.empty, whole.entries[:cut]), whole.entries[cut:]) == whole.table


def test_steps_chain_and_tell_decisions_from_timeouts():
    sitting = Sitting(people=3).script("roll dot+dot", "stay", "roll dot+dot").time_up().time_up().leave(BOB).stop()
    played = [step for step, _ in steps(sitting.empty, sitting.entries)]
    assert [(step.action, step.chosen) for step in played] == [
        (ROLL, True), (STAY, True), (ROLL, True), (STAY, False), (None, False), (None, False),
    ]  # fmt: skip
    assert all(earlier.after == later.before for earlier, later in pairwise(played))


def test_a_pick_is_not_a_step():
    sitting = Sitting("chickens").script("roll 1234445").pick("1").pick("5").press(Verb.STAY)
    assert [step.action.token for step, _ in steps(sitting.empty, sitting.entries)] == ["roll", "stay:5"]


def test_a_gap_in_the_log_is_noticed():
    sitting = Sitting().script("roll dot+dot", "roll dot+dot")
    with pytest.raises(IllegalMove, match="entry 3 is missing"):
        replay(sitting.empty, sitting.entries[:3] + sitting.entries[4:])


def follow(table, player, action, outcome):
    return apply(table, Entry(table.length, player, Cause.PLAYER, action, outcome, 0))


@pytest.mark.parametrize(
    "entry",
    [
        (0, "join", ""),
        (9, "join", ""),
        (-1, "leave", ""),
        (None, "join", ""),
        (0, "start", "2"),
        (0, "roll", "dot+dot"),
    ],
)
def test_a_damaged_entry_cannot_follow_a_lobby(entry):
    with pytest.raises(IllegalMove):
        follow(Sitting().table, *entry)


@pytest.mark.parametrize(
    "entry",
    [
        (1, "stay:1", ""), (None, "pass", ""), (2, "leave", ""), (0, "pick", "2"), (0, "pick", ""),
        (0, "start", "0"), (0, "join", ""), (0, "dance", ""), (0, "roll:1", "777777"),
    ],
)  # fmt: skip
def test_a_damaged_entry_cannot_follow_a_move(entry):
    with pytest.raises(IllegalMove):
        follow(Sitting("chickens", people=3).script("roll 1234445").leave(CAT).table, *entry)


def test_no_move_can_follow_the_end():
    with pytest.raises(IllegalMove, match="over"):
        follow(Sitting().script().stop().table, 0, "roll", "dot+dot")
