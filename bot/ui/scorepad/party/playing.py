"""Draws the scorepad of a running party."""

from collections.abc import Sequence

import discord

from bot.games.party import IDLE_ROUNDS, PartyState
from bot.games.rules import STAY
from bot.tables.results import Update
from bot.tables.table import Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Item, Screen, button
from bot.ui.kit.text import fixed_time, relative_time, small, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.party.parts import PartyControl, frame, some_of
from bot.ui.scorepad.party.story import story
from bot.ui.scorepad.position import bar
from bot.ui.scorepad.story import seat_names
from bot.words import _, number

LEADERS = 5


def playing(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, state, names = update.table, update.table.party_state, seat_names(update.table)
    news = story(table, game, gallery, names)
    embed = frame(table, game, f"### {news.heading}\n{news.line}", news.colour)
    embed.set_thumbnail(url=gallery.urls.get(news.picture or game.presenter.mascot))
    embed.add_field(name=news.crowd_title, value=news.crowd, inline=False)
    notes = [note for note in (_leavers(state, names), _latecomers(state, names)) if note]
    leaders = _leaders(state, names)[: LEADERS - len(notes)]  # the notes take their lines, so that the buttons stay put
    embed.add_field(name=_("Leaders"), value=stacked(*leaders, *notes), inline=False)
    when, time = relative_time(update.deadline or 0), fixed_time(update.deadline or 0)
    # Translators: such as "Next throw in 8 seconds, at 20:41:30". It must fit one line of a phone.
    clock = _("⏳ Next throw {when}, at {time}", when=when, time=time)
    return Screen(stacked(_call(state), small(clock)), [embed], _controls(table, game))


def _call(state: PartyState) -> str:
    if state.tied:
        return _("The pigs will decide it.")
    if state.idle_rounds == IDLE_ROUNDS - 1:
        return _("⚠️ Press a button, or the party ends!")
    if state.total:
        return _("**Round {round}** · Stay, or hold your nerve", round=state.turn + 1)
    return _("**Round {round}** · Get ready", round=state.turn + 1)


def _leaders(state: PartyState, names: Sequence[str]) -> list[str]:
    """List the leaders by what each would have on staying now. Among equals, those who are still in come first."""
    at_stake = dict.fromkeys(state.round.still_in, state.total)
    seats = sorted(set(state.playing).difference(_waiting(state)))
    leaders = sorted(seats, key=lambda s: (-state.scores[s] - at_stake.get(s, 0), s not in at_stake))[:LEADERS]
    digits = len(number(state.scores[leaders[0]] + at_stake.get(leaders[0], 0)))
    lines = []
    for seat in leaders:
        score, held = state.scores[seat], at_stake.get(seat, 0)
        who = f"**{names[seat]}** {number(score)}+{number(held)}" if held else names[seat]
        lines.append(f"`{bar(score, held, state.target)} {number(score + held):>{digits}}` {who}")
    return lines


def _waiting(state: PartyState) -> list[int]:
    """Return the seats that joined during this round, the latest first."""
    taking_part = {*state.round.still_in, *(stay.seat for stay in state.round.stays)}
    return [seat for seat in reversed(state.playing) if seat not in taking_part]


def _leavers(state: PartyState, names: Sequence[str]) -> str:
    """Name those who left in this round or, until it has had a throw, in the last."""
    since = state.turn if state.round.throws else state.turn - 1
    gone = [names[seat] for seat, turn in zip(state.out, state.left_in, strict=True) if turn >= since]
    # Translators: {who} is one name or several, who have just left the party.
    return _("🚪 Just left: {who}", who=some_of(gone[::-1], 2)) if gone else ""


def _latecomers(state: PartyState, names: Sequence[str]) -> str:
    waiting = [names[seat] for seat in _waiting(state)]
    # Translators: {who} is one name or several, who have just joined.
    return _("👋 Next round: {who}", who=some_of(waiting, 2)) if waiting and not state.tied else ""


def _controls(table: Table, game: GameKind) -> list[Item]:
    state, green = table.party_state, discord.ButtonStyle.success
    stay, room = game.presenter.label(state, STAY), len(table.seats) < table.format.most_seats and not state.tied
    return [
        button(stay, PartyControl.STAY, table.id, state.turn, style=green, enabled=state.total > 0),
        # Translators: a button that shows a person their own score and place, privately.
        button(_("My score"), PartyControl.MY_SCORE, table.id),
        button(_("Join"), Control.JOIN, table.id, enabled=room),
        # Leave asks first. It leads its row, so that a second tap lands on the question's Cancel.
        button(_("Leave"), Control.GIVE_UP, table.id, row=1),
        button(_("Rules"), Control.RULES, table.id, row=1),
    ]
