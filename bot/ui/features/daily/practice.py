"""Handles `/puzzle`, which deals practice puzzles without limit.

Nothing is stored: each button carries the seed of the simulated game that its puzzle came from.
"""

from bot.strategy.puzzles.finding import Spot
from bot.strategy.puzzles.puzzle import Puzzle
from bot.tables.refusals import Refusal
from bot.ui.features.daily.card import OUT_OF_DATE, Card, next_button, option_at
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import side_by_side
from bot.ui.presenters.game_kind import STILL_SOLVING
from bot.words import _, ngettext


async def begin(services: Services, reply: Reply) -> None:
    await reply.tell(await _question(services, streak=0))


async def go_on(services: Services, reply: Reply, streak: int) -> None:
    """Replace an answered puzzle with a new one. `streak` counts right answers in a row."""
    await reply.edit(await _question(services, streak))


async def answer(
    services: Services, reply: Reply, kind: str, seed: int, step: int, checksum: int, streak: int, option: int
) -> None:
    """Rebuild the puzzle from its seed, and mark the answer."""
    spot = Spot(kind, seed, step)
    if services.puzzles.is_solving(kind):
        raise Refusal(STILL_SOLVING)
    puzzle = await services.puzzles.at(spot)
    if puzzle is None or puzzle.checksum != checksum:
        raise Refusal(OUT_OF_DATE)
    chosen = option_at(puzzle, option)
    streak = streak + 1 if puzzle.is_right(chosen) else 0
    next_one = next_button(_("Next"), PuzzleControl.PRACTICE_NEXT, streak)
    await reply.edit(_card(services, spot, puzzle, streak).verdict(_heading(streak), chosen, next_one))


async def _question(services: Services, streak: int) -> Screen:
    if (found := await services.puzzles.for_practice()) is None:
        raise Refusal(STILL_SOLVING)
    spot, puzzle = found
    return _card(services, spot, puzzle, streak).question(_heading(streak))


def _card(services: Services, spot: Spot, puzzle: Puzzle, streak: int) -> Card:
    return Card(
        services.games, services.gallery, puzzle, PuzzleControl.PRACTICE_ANSWER, (*spot, puzzle.checksum, streak)
    )


def _heading(streak: int) -> str:
    # Translators: how many puzzles have been answered correctly, one after another.
    in_a_row = ngettext("{count} right in a row", "{count} right in a row", streak) if streak > 1 else ""
    # Translators: the heading of a puzzle that counts for nothing.
    return side_by_side(_("**🧩 Practice**"), in_a_row)
