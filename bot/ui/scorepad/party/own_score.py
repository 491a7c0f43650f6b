"""Writes a guest's private score, with which their presses are answered."""

from bot.games.party import PartyState, wipes_out
from bot.tables.table import Table
from bot.ui.kit.text import stacked
from bot.words import _


def own_score(user_id: int, table: Table) -> str:
    seat, state = table.seat_of(user_id), table.party_state
    if seat is None:
        return _("You are out of this game.")
    standing = _standing(table, seat)
    if not table.live:
        return stacked(_("🏆 You won the party!") if seat == state.winner else _("The party is over."), standing)
    return stacked(_latest(state, seat), standing)


def _standing(table: Table, seat: int) -> str:
    """Give a guest's score and place. Whoever has not been in for a throw has no place yet."""
    state = table.party_state
    score, placed = state.scores[seat], set(state.playing).intersection(table.counted_seats)
    if seat not in placed:
        return ""
    ahead = sum(state.scores[other] > score or other == state.winner for other in placed - {seat})
    # Translators: such as "You have 34 · place 3 of 30".
    return _("You have **{score}** · place **{place}** of {all}", score=score, place=ahead + 1, all=len(placed))


def _latest(state: PartyState, seat: int) -> str:
    this_round, last = state.turn + 1, state.last_round
    if state.tied:
        return _("⚔️ You're in the tie-break.") if seat in state.tied else _("Only the tie-break is left.")
    if points := state.round.banked_by(seat):
        return _("💰 Your Stay counted: **+{points}** in round {round}.", points=points, round=this_round)
    if seat not in state.round.still_in:
        return _("👋 You're in from round {round}.", round=this_round + 1)
    if last and (points := last.banked_by(seat)):
        return _("🐷 **+{points}** banked, and you're in round {round}.", points=points, round=this_round)
    if last and seat in last.still_in and wipes_out(last.throws[-1]):
        return _("💀 The Oinker took it all. You're in round {round}.", round=this_round)
    if last and seat in last.still_in and last.total:
        return _("💥 You lost {points}. You're in round {round}.", points=last.total, round=this_round)
    return _("🐷 You're in round {round}.", round=this_round)
