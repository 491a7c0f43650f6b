"""What a scorepad's writer decides, with no Discord and no database."""

import itertools

import pytest

from bot.tables.results import Update
from bot.ui.publishing.plan import BURIED, COMEBACKS, Plan, Step
from tests.support.sitting import ANN, CAT, Sitting

MESSAGE = 100


def update(sitting, deadline=90.0):
    return Update(sitting.table, deadline, None, False, {})


@pytest.fixture
def sitting():
    return Sitting(people=3).script()


@pytest.fixture
def drawn(sitting):
    return Plan(first := update(sitting)).posted(MESSAGE, first)


def buried(plan, messages=BURIED):
    for number in range(1, messages + 1):
        plan = plan.after_message(MESSAGE + number)
    return plan


def test_a_scorepad_is_posted_and_then_left_alone(sitting, drawn):
    new = Plan(update(sitting))
    assert (new.step, new.playable) == (Step.POST, False)
    assert (drawn.step, drawn.playable) == (Step.NOTHING, True)


def test_a_move_needs_an_edit_before_play_can_go_on(sitting, drawn):
    plan = drawn.wanting(update(sitting.script("roll dot+dot")))
    assert (plan.step, plan.playable) == (Step.EDIT, False)


def test_a_change_that_leaves_the_decision_alone_stays_playable(sitting, drawn):
    plan = drawn.wanting(update(sitting.leave(CAT)))
    assert (plan.step, plan.playable) == (Step.EDIT, True)


@pytest.mark.parametrize(("deadline", "step"), [(90, Step.NOTHING), (91.9, Step.NOTHING), (92, Step.EDIT)])
def test_a_deadline_is_redrawn_only_if_it_has_moved_noticeably(sitting, drawn, deadline, step):
    assert drawn.wanting(update(sitting, deadline)).step is step


def test_the_latest_update_wins_in_any_order(sitting, drawn):
    updates = [update(sitting.script("roll dot+dot")) for _ in range(4)]
    for order in itertools.permutations(updates):
        plan = drawn
        for each in order:
            plan = plan.wanting(each)
        assert plan.wanted is updates[-1]


@pytest.mark.parametrize(
    ("messages", "throw", "step"),
    [(BURIED, "dot+plain", Step.MOVE_DOWN), (BURIED - 1, "dot+plain", Step.EDIT), (BURIED, "dot+dot", Step.EDIT)],
)
def test_a_buried_scorepad_moves_only_between_turns(sitting, drawn, messages, throw, step):
    assert buried(drawn, messages).wanting(update(sitting.script(f"roll {throw}"))).step is step


def test_messages_above_it_do_not_bury_it(drawn):
    assert drawn.after_message(MESSAGE - 1).after_message(MESSAGE) == drawn


@pytest.mark.parametrize(
    ("pings", "messages", "step"), [((ANN,), 0, Step.MOVE_DOWN), ((), 1, Step.MOVE_DOWN), ((), 0, Step.NOTHING)]
)
def test_a_nudge_moves_it_to_ping_or_to_be_seen(sitting, drawn, pings, messages, step):
    assert buried(drawn, messages).nudged(sitting.table.version, pings).step is step


def test_a_player_who_has_moved_is_not_pinged(sitting, drawn):
    version = sitting.table.version
    moved = update(sitting.script("roll dot+dot"))
    assert drawn.nudged(version, (ANN,)).wanting(moved).pings == ()
    assert drawn.wanting(moved).nudged(version, (ANN,)).pings == ()


def test_a_deleted_scorepad_comes_back_only_so_often_for_one_decision(sitting, drawn):
    for comeback in range(1, COMEBACKS + 1):
        assert drawn.deleted().step is Step.POST
        drawn = drawn.deleted().posted(MESSAGE + comeback, drawn.wanted)
    assert (drawn.deleted().step, drawn.deleted().playable) == (Step.NOTHING, False)
    assert drawn.deleted().wanting(update(sitting.script("roll dot+dot"))).step is Step.POST


def test_a_message_that_someone_else_posted_is_redrawn(drawn):
    assert (drawn.found_at(MESSAGE).step, drawn.found_at(MESSAGE + 1).step) == (Step.NOTHING, Step.EDIT)


def test_a_message_that_has_lost_its_buttons_is_not_edited_again_before_the_post(drawn):
    left = drawn.to_move().left(MESSAGE)
    assert (left.step, left.playable) == (Step.POST, False)
    assert left.staying().step is Step.EDIT


def test_an_edit_that_lands_after_a_deletion_shows_nothing(drawn):
    assert not drawn.deleted().edited(MESSAGE, drawn.wanted).playable
    assert drawn.doubting().edited(MESSAGE, drawn.wanted).step is Step.NOTHING


def test_a_drawing_after_an_outage_already_has_the_deadline_that_the_clock_then_gives(drawn, sitting):
    delayed = drawn.delayed(30)
    assert delayed.edited(MESSAGE, delayed.wanted).wanting(update(sitting, 120.4)).step is Step.NOTHING
    assert drawn.delayed(1) == drawn
