"""The screens of one table: its scorepad at every stage, the hint and the review."""

from functools import cache
from itertools import cycle

from bot.games.rules import MAX_SEATS, MIN_SEATS, Happened
from bot.strategy.review import review
from bot.tables.log import steps
from bot.tables.results import Update, places, rate
from bot.tables.table import DIRECT, Invitation, Phase, StopReason
from bot.ui.features.coach import hint_screen
from bot.ui.features.review.screens import Viewing, review_screen
from bot.ui.scorepad.drawing import draw_scorepad
from bot.words import ENGLISH
from tests.screens.contract import check
from tests.screens.pseudo import PSEUDO
from tests.screens.scenes import GAMES, finished, galleries, sittings, stages

DEADLINE = 1_800_000_000


def update_of(table, game, *, solved):
    waiting = table.phase is Phase.LOBBY or (table.live and table.timed and table.in_turn.level is None)
    chances = game.strategy.chances(table.state) if table.state and solved else None
    rated = table.phase is Phase.FINISHED and table.rated
    people = {seat: 1500.0 for seat, player in enumerate(table.seated) if not player.level}
    ratings = rate(people, places(table.state)) if rated else {}
    return Update(table, DEADLINE if waiting else None, chances, len(table.seats) == MIN_SEATS, ratings)


@cache
def reviews(key):
    game = GAMES[key]
    return [(s.table, review(game.strategy, [step for step, _ in steps(s.empty, s.entries)])) for s in finished(game)]


def test_the_scenes_reach_every_phase_and_mishap(game):
    tables = stages(game.key)
    assert not any(sitting.table.live for sitting in sittings(game.key))
    assert {(table.phase, len(table.seats)) for table in tables} >= {(phase, MAX_SEATS) for phase in Phase}
    assert {(table.venue is DIRECT, table.timed) for table in tables} == {(False, True), (False, False), (True, False)}
    assert {table.invitation for table in tables} == {None, *Invitation}
    assert {table.stop.reason for table in tables if table.stop} == set(StopReason)
    told = {event.kind for table in tables for event in table.headline}
    assert told >= {Happened.BUSTED, Happened.BANKED, Happened.TIMED_OUT, Happened.REMOVED, Happened.LEFT}


def test_the_scorepad(game, language):
    bare, pictured = galleries()
    for table in stages(game.key):
        check(draw_scorepad(GAMES, pictured, update_of(table, game, solved=True)))
        if language in (ENGLISH, PSEUDO):  # it has the same sentences, and is shorter
            check(draw_scorepad(GAMES, bare, update_of(table, game, solved=False)))


def test_the_hint(game, language):
    deciding = [table for table in stages(game.key) if table.actions]
    for table, exact in zip(deciding, cycle((True, False))):
        check(hint_screen(table, game, game.strategy.values(table.state), exact=exact))


def test_the_review(game, language):
    for table, reviewed in reviews(game.key):
        check(review_screen(table, game, reviewed, b"", Viewing(None, None, None, public=True)))
