"""Positions described at a real table."""

from bot.games.chickens import DICE, FINAL_ROUND, HOT_DICE, STEP, ChickensState
from bot.strategy.advice import ImpossiblePosition, Position, require_unfinished

_MOST_POINTS = 1_000_000


def check(position: Position) -> None:
    for points in (position.me, position.opponent, position.turn, position.pot):
        if points % STEP:
            raise ImpossiblePosition(f"every score and total is a multiple of {STEP}, and {points:,} is not")
        if points > _MOST_POINTS:
            raise ImpossiblePosition(f"no game gets as far as {points:,} points")
    if FINAL_ROUND.key not in position.house:
        require_unfinished(position)
    elif position.me >= position.target:
        raise ImpossiblePosition(f"having banked {position.me:,} in a game to {position.target:,}, you play no more")
    if position.pot > position.opponent:
        raise ImpossiblePosition(f"the opponent banked the {position.pot:,} on offer, so cannot have less than that")
    _check_dice(position)


def dice_in_hand(position: Position) -> int:
    if position.dice is None or (position.dice == 0 and HOT_DICE.key in position.house):
        return DICE
    return position.dice


def state_at(position: Position) -> ChickensState:
    return ChickensState(
        target=position.target,
        house=position.house,
        scores=(position.me, position.opponent),
        seat=0,
        total=position.turn,
        pot=position.pot,
        pot_dice=dice_in_hand(position) if position.pot else 0,
        last_turns=(0,) if position.opponent >= position.target else None,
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
