"""Handles Retry my mistakes, which sets a person's costliest mistakes in a game as puzzles. Nothing is stored."""

from typing import NamedTuple

from bot.tables.refusals import Refusal
from bot.ui.features.daily.card import OUT_OF_DATE, Card, next_button, option_at
from bot.ui.features.daily.controls import PuzzleControl
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.ui.kit.text import distinct_players, name_of
from bot.ui.presenters.game_kind import STILL_SOLVING
from bot.words import _

MOST_MISTAKES = 5


class _Retry(NamedTuple):
    card: Card
    heading: str
    last: bool


async def begin(services: Services, reply: Reply, game_id: int) -> None:
    retry = await _retry(services, reply, game_id, 0)
    await reply.tell(retry.card.question(retry.heading))


async def go_on(services: Services, reply: Reply, game_id: int, number: int) -> None:
    retry = await _retry(services, reply, game_id, number)
    await reply.edit(retry.card.question(retry.heading))


async def answer(services: Services, reply: Reply, game_id: int, number: int, checksum: int, option: int) -> None:
    card, heading, last = await _retry(services, reply, game_id, number)
    if card.puzzle.checksum != checksum:
        raise Refusal(OUT_OF_DATE)
    if last:
        step = next_button(_("More puzzles"), PuzzleControl.PRACTICE_NEXT, 0)
    else:
        step = next_button(_("Next"), PuzzleControl.RETRY_NEXT, game_id, number + 1)
    await reply.edit(card.verdict(heading, option_at(card.puzzle, option), step))


async def _retry(services: Services, reply: Reply, game_id: int, number: int) -> _Retry:
    """Build the puzzle for one of the person's mistakes, where `number` 0 is the costliest."""
    listing = await services.reviews.find(game_id, reply.guild_id, reply.channel_id)
    if (studied := await services.reviews.study(listing)) is None:
        raise Refusal(STILL_SOLVING)
    if studied.seat_of(reply.user_id) is None:
        raise Refusal(_("You did not play in that game, so you have nothing to retry. `/puzzle` has plenty."))
    if not (mistakes := studied.mistakes_of(reply.user_id)[:MOST_MISTAKES]):
        raise Refusal(_("You made no mistakes in that game. `/puzzle` has harder choices."))
    game = await services.store.games.load(game_id)
    if game is None or number >= len(mistakes):
        raise Refusal(OUT_OF_DATE)
    puzzle = await services.puzzles.from_mistake(game, mistakes[number])
    names = [name_of(player) for player in distinct_players(studied.table.seated)]
    arguments = (game_id, number, puzzle.checksum)
    card = Card(services.games, services.gallery, puzzle, PuzzleControl.RETRY_ANSWER, arguments, names)
    # Translators: a heading. The player tries again at a move that they got wrong, in turn {turn} of their game.
    heading = _(
        "**🔁 Retry {number} of {total}** · turn {turn}",
        number=number + 1,
        total=len(mistakes),
        turn=mistakes[number].own_turn,
    )
    return _Retry(card, heading, last=number + 1 == len(mistakes))
