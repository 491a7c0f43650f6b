"""Draws a party that has ended: its podium, and the list of every place."""

from collections.abc import Sequence

import discord

from bot.games.party import IDLE_ROUNDS, PartyState, worth
from bot.tables.results import Update, places
from bot.tables.table import Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GOLD, GREY, Screen, button
from bot.ui.kit.text import fitted, medal, side_by_side, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.final import record_button, why_stopped
from bot.ui.scorepad.party.parts import frame, show_throw, some_of
from bot.ui.scorepad.party.story import scored
from bot.ui.scorepad.story import seat_names
from bot.words import _, ngettext, number

ON_THE_PODIUM = 5
_ROOM = 4_096  # characters in an embed's description


def podium(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, state, names = update.table, update.table.party_state, seat_names(update.table)
    assert state.winner is not None
    cheer = _("{trophy} {who} wins!", trophy=gallery.emojis.get("trophy", "🏆"), who=names[state.winner])
    embed = frame(table, game, stacked(f"## {cheer}", _how_it_was_won(state, game, gallery)), GOLD)
    top = _place_lines(table, game, names)[:ON_THE_PODIUM]
    embed.add_field(name=_("Places"), value=stacked(*top, _biggest_bank(state, names)))
    controls = [
        button(_("Rematch"), Control.REMATCH, table.id, style=discord.ButtonStyle.primary),
        # Translators: a button that lists where everyone at a party finished.
        button(_("All places"), Control.REVIEW, table.id),
        record_button(table),
    ]
    user_id = table.player_at(state.winner).user_id
    who = f"<@{user_id}>" if user_id else f"**{names[state.winner]}**"
    return Screen(stacked(_("Well played, {who}! 🎉", who=who), small(_size(table))), [embed], controls)


def stopped(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, state, names = update.table, update.table.party_state, seat_names(update.table)
    why = why_stopped(table)
    if state.deserted:
        why = ngettext(
            "Nobody pressed anything for {count} round.", "Nobody pressed anything for {count} rounds.", IDLE_ROUNDS
        )
    embed = frame(table, game, stacked("### " + _("No result"), why), GREY)
    leaders = sorted(state.playing, key=lambda seat: -state.scores[seat])[:ON_THE_PODIUM]
    embed.add_field(name=_("Leaders"), value=stacked(*(_score(state, names, seat) for seat in leaders)))
    return Screen(embeds=[embed], controls=[button(_("Rematch"), Control.REMATCH, table.id), record_button(table)])


def every_place(table: Table, game: GameKind) -> Screen:
    """List where everyone finished, which a party has in place of a review."""
    lines = _place_lines(table, game, seat_names(table))
    return Screen(_size(table), [frame(table, game, fitted(lines, _ROOM, join="\n".join), GOLD)])


def _deciding_throws(state: PartyState) -> dict[int, str]:
    """Return each seat's throw in the tie-break that decided the party, if one did."""
    throws = dict(state.tie_break)
    best = max(map(worth, throws.values()), default=0)
    return throws if [seat for seat, throw in throws.items() if worth(throw) == best] == [state.winner] else {}


def _how_it_was_won(state: PartyState, game: GameKind, gallery: Gallery) -> str:
    if throw := _deciding_throws(state).get(state.winner or 0):
        # Translators: {throw} is a throw's picture and name, such as "Snouter".
        return _("Won in the tie-break: {throw}", throw=show_throw(game, throw, gallery).heading)
    if max(state.scores) < state.target:
        return _("Nobody else is left in the game.")
    if state.scores.count(max(state.scores)) > 1:
        return _("The others who were tied have left.")
    return scored(game, state.round.throws[-1], gallery)


def _place_lines(table: Table, game: GameKind, names: Sequence[str]) -> list[str]:
    """List the places, with each throw of the deciding tie-break. Whoever had no throw comes last, with no place."""
    state, counted = table.party_state, table.counted_seats
    place_of, throws = places(state), _deciding_throws(state)
    lines = []
    for seat in sorted(counted, key=lambda seat: (place_of[seat], seat not in throws, -worth(throws.get(seat, "")))):
        throw = f"⚔️ {game.presenter.name_throw(throws[seat])}" if seat in throws else ""
        lines.append(side_by_side(f"{medal(place_of[seat])} {_score(state, names, seat)}", throw))
    # Translators: {who} is someone who joined a party too late, or left it too soon, for any throw to count for them.
    return lines + [_("👋 {who}: no throw", who=name) for seat, name in enumerate(names) if seat not in counted]


def _score(state: PartyState, names: Sequence[str], seat: int) -> str:
    who = f"**{names[seat]}**"
    return _("{who} out", who=who) if seat in state.out else f"{who} {number(state.scores[seat])}"


def _size(table: Table) -> str:
    return side_by_side(
        ngettext("{count} player", "{count} players", len(table.seats)),
        ngettext("{count} round", "{count} rounds", table.turn + 1),
        ngettext("{count} throw", "{count} throws", table.throws),
    )


def _biggest_bank(state: PartyState, names: Sequence[str]) -> str:
    if not (best := max(state.best_banks)):
        return ""
    who = some_of([name for name, points in zip(names, state.best_banks, strict=True) if points == best], 2)
    # Translators: the most that anyone scored in one round of a party. {who} is one name or several.
    return _("🔥 Best round: {points}, {who}", points=best, who=who)
