"""The screens of puzzles: any decision of any game, and a day's results."""

from functools import cache
from itertools import cycle

from bot.storage.daily import BOARD_ROWS, Board, Entrant, Record, Try
from bot.strategy.puzzles.posing import pose
from bot.strategy.puzzles.puzzle import Reason
from bot.tables.log import steps
from bot.ui.features.daily import results
from bot.ui.features.daily.card import Card, next_button
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.kit.text import name_of
from tests.screens.contract import check
from tests.screens.scenes import GAMES, LONGEST_ID, PEOPLE, galleries, sittings

DAY = 20_447
TRIES = (Try(DAY, (0,) * 5, (True,) * 5, 0, 1), Try(DAY, (0,) * 5, (False,) * 5, 0.25, 1234))


@cache
def puzzles(key):
    """One for each look, with its players."""
    game, found = GAMES[key], {}
    for sitting in sittings(key):
        played = [step for step, _ in steps(sitting.empty, sitting.entries)]
        for number, step in enumerate(played):
            state, actions = step.before, game.rules.actions(step.before)
            look = (len(actions), actions[-1].verb, state.house, len(state.scores) > 2)
            if len(actions) > 1 and look not in found:
                found[look] = pose(game.strategy, played[:number], actions[-1]), sitting.table.seated
    return list(found.values())


def test_a_puzzle_and_its_answer(game, language):
    heading, reasons = results.progress(Try(DAY, (0,), (True,)), 5), cycle(Reason)
    arguments = (game.key, LONGEST_ID, 9999, 2**32, 10**6)
    for (puzzle, players), gallery in zip(puzzles(game.key), cycle(galleries())):
        reason = next(reasons)
        explained = puzzle._replace(options=tuple(option._replace(reason=reason) for option in puzzle.options))
        names = [name_of(player) for player in players if len(players) > 2]
        card = Card(GAMES, gallery, explained, PuzzleControl.PRACTICE_ANSWER, arguments, names)
        check(question := card.question(heading))
        assert len({control.label for control in question.controls if not control.disabled}) == len(puzzle.options)
        for chosen in (explained.best, explained.ranked[-1]):
            check(card.verdict(heading, chosen, next_button("→", PuzzleControl.PRACTICE_NEXT, 0)))


def test_the_end_the_share_and_the_board(language):
    people, tries = cycle(PEOPLE), cycle(TRIES)
    entrants = [Entrant(place, next(people), next(tries)) for place in (*range(1, BOARD_ROWS + 1), 12_345)]
    full = Board(entrants, entrants[-1], 12_345)
    check(results.already_tried(DAY))
    for board in (full, Board([], None, 0)):
        check(results.board_screen(DAY, board))
    for attempt, board, today in zip(TRIES, (full, None), (DAY, DAY + 1), strict=True):
        check(results.ending(attempt, Record(2000, 100, 1234), board, today, galleries()[1]))
        for person in PEOPLE:
            check(results.shared(person.name, attempt, with_board=bool(board)))
