"""Checks a position given to `advise`, and turns it into a game state."""

from bot.games.chickens import DICE, FINAL_ROUND, HOT_DICE, STEP, ChickensState
from bot.strategy.advice import ImpossiblePosition, Position, require_seats, require_unfinished

_MOST_POINTS = 1_000_000


def check(position: Position) -> None:
    """Raise ImpossiblePosition if no game can reach this position."""
    require_seats(position)
    for points in (position.me, *position.rivals, position.turn, position.pot):
        if points % STEP:
            raise ImpossiblePosition(f"every score and total is a multiple of {STEP}, and {points:,} is not")
        if points > _MOST_POINTS:
            raise ImpossiblePosition(f"no game gets as far as {points:,} points")
    if FINAL_ROUND.key not in position.house:
        require_unfinished(position)
    elif position.me >= position.target:
        raise ImpossiblePosition(f"having banked {position.me:,} in a game to {position.target:,}, you play no more")
    if position.pot > position.rivals[-1]:
        raise ImpossiblePosition(
            f"the opponent who plays before you banked the {position.pot:,} on offer, so cannot have less than that"
        )
    _check_dice(position)


def dice_in_hand(position: Position) -> int:
    """Return how many dice the next roll would throw."""
    if position.dice is None or (position.dice == 0 and HOT_DICE.key in position.house):
        return DICE
    return position.dice


def state_at(position: Position) -> ChickensState:
    scores = (position.me, *position.rivals)
    # The first rival with the target began the final round: any before them have yet to play their last turn.
    began = next((seat for seat, score in enumerate(scores) if score >= position.target), None)
    return ChickensState(
        target=position.target,
        house=position.house,
        scores=scores,
        seat=0,
        total=position.turn,
        pot=position.pot,
        pot_dice=dice_in_hand(position) if position.pot else 0,
        last_turns=None if began is None else tuple(range(began)),
        bank_order=() if began is None else tuple(range(began, len(scores))),
    )


def _check_dice(position: Position) -> None:
    if not position.turn and not position.pot:
        if position.dice not in (None, DICE):
            raise ImpossiblePosition(f"a turn with no points yet has all {DICE} dice")
        return
    if position.dice is None:
        raise ImpossiblePosition("the number of dice left is missing; give it with --dice")
    if position.dice > DICE:
        raise ImpossiblePosition(f"the game has only {DICE} dice")
    if HOT_DICE.key not in position.house:
        if position.dice == DICE:
            raise ImpossiblePosition(f"without hot dice, scoring leaves at most {DICE - 1} dice")
        if position.pot and not position.dice:
            raise ImpossiblePosition("without hot dice, a total with no dice left is not passed on")
