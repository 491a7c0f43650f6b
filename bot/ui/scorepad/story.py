"""Tells in words what has just happened at a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bot.games.rules import CONTINUE, Event, Happened
from bot.tables.table import Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GOLD, RED
from bot.ui.kit.text import bold, distinct_players, name_of, one_in, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.position import stakes, throw_heading
from bot.words import Message, _

RARE = 0.01
ASIDES = 2

_EMPTY_LINE = "\u200b"  # Discord would drop one that is truly empty
_THROWS = (Happened.SCORED, Happened.BUSTED)
_ICONS = {
    Happened.WENT_FIRST: "🎲",
    Happened.BUSTED: "💥",
    Happened.BANKED: "💰",
    Happened.TOOK_OVER: "🔁",
    Happened.BEGAN_FINAL_ROUND: "🏁",
    Happened.TIMED_OUT: "⏰",
    Happened.REMOVED: "⏰",
    Happened.LEFT: "👋",
}
_HEADINGS = {
    Happened.WENT_FIRST: Message("Game on"),
    Happened.TIMED_OUT: Message("Time's up"),
    Happened.REMOVED: Message("Time's up"),
    Happened.LEFT: Message("One seat fewer"),
}
_SENTENCES: Mapping[Happened, Callable[[str, int], str]] = {
    Happened.WENT_FIRST: lambda who, _points: _("{who} goes first", who=who),
    Happened.BANKED: lambda who, points: _("{who} banked {points}", who=who, points=points),
    # Translators: they took over the points of the player before them.
    Happened.TOOK_OVER: lambda who, points: _("{who} continued from {points}", who=who, points=points),
    Happened.BEGAN_FINAL_ROUND: lambda who, points: _("{who} reached {points}: final round!", who=who, points=points),
    Happened.TIMED_OUT: lambda who, points: (
        _("{who} timed out and banked {points}", who=who, points=points) if points else _("{who} timed out", who=who)
    ),
    Happened.REMOVED: lambda who, _points: _("{who} timed out twice and is out", who=who),
    Happened.LEFT: lambda who, _points: _("{who} left the game", who=who),
}


class Headline(NamedTuple):
    text: str
    picture: str
    colour: int


def headline(table: Table, game: GameKind, gallery: Gallery, names: Sequence[str]) -> Headline:
    """Return the scorepad's top two lines: what led to the decision at hand, then what is at stake or came of it."""
    presenter, event, keep = game.presenter, leading_event(table), table.keep
    at_stake = stakes(game, table.current, keep) if table.live else ""
    if event.kind not in _THROWS:
        if event.kind is Happened.BANKED:
            heading = _("Banked {points}", points=event.points)
            text = _("{who} now has {score}", who=bold(names[event.seat]), score=table.current.scores[event.seat])
        else:
            heading, text = _HEADINGS.get(event.kind, ""), sentence(game, event, names)
        return Headline(f"### {_ICONS[event.kind]} {heading}\n{at_stake or text}", presenter.mascot, presenter.colour)
    if event.kind is Happened.BUSTED:
        text, colour = sentence(game, event, names), RED
    else:
        text, colour = (
            _banked_itself(table, names) or at_stake,
            GOLD if _rare_throw_line(table, game) else presenter.colour,
        )
    picture = presenter.corner_picture and presenter.show_throw(event, keep, gallery.emojis).picture
    heading = throw_heading(game, event, keep, gallery)
    return Headline(stacked(f"### {heading}", text), picture or presenter.mascot, colour)


def asides(table: Table, game: GameKind, names: Sequence[str]) -> str:
    """Return exactly `ASIDES` lines about recent events that the headline leaves untold."""
    state, event = table.current, leading_event(table)
    lines = [_rare_throw_line(table, game)]
    if max(state.scores) >= state.target:
        lines.append(_("🏁 Last turn: beat **{score}**", score=max(state.scores[seat] for seat in state.playing)))
    if event.kind in _THROWS and game.presenter.keeps_dice:  # for whoever cannot see the pictures
        who, faces = bold(names[event.seat]), game.presenter.name_throw(event.outcome)
        # Translators: {faces} is a row of digits.
        lines.append(_("🎲 {who} rolled {faces}", who=who, faces=faces))
    if table.smaller_keep:  # or less would be at stake, or banked, than was shown a moment ago
        who, faces = bold(names[event.seat]), game.presenter.name_throw(table.smaller_keep)
        # Translators: they could have kept more dice. {faces} is a row of digits. It must fit one line of a phone.
        lines.append(_("✋ {who} kept only {faces}", who=who, faces=faces))
    lines = [line for line in lines if line][:ASIDES]
    # An offer to continue takes the line that would have said who banked.
    headed, banked = None if CONTINUE in table.actions else event, _own_bank(table)
    for earlier in reversed(table.recent):
        untold = earlier is not headed and earlier is not banked
        if untold and len(lines) < ASIDES and earlier.kind is not Happened.BEGAN_FINAL_ROUND:
            lines.append(f"{_ICONS[earlier.kind]} {sentence(game, earlier, names)}")
    return stacked(*lines, *[_EMPTY_LINE] * (ASIDES - len(lines)))


def sentence(game: GameKind, event: Event, names: Sequence[str]) -> str:
    """Tell an event in one sentence, such as "**Ann** banked 20"."""
    who = bold(names[event.seat])
    if event.kind is Happened.SCORED:
        return game.presenter.tell_score(event, "", who)
    if event.kind is Happened.BUSTED:
        return game.presenter.tell_bust(event, who)
    return _SENTENCES[event.kind](who, event.points)


def seat_names(table: Table) -> list[str]:
    """Return each seat's name, escaped and with no two alike."""
    return [name_of(player) for player in distinct_players(table.seated)]


def who_at(table: Table, seat: int) -> str:
    """Return one seat's name, in bold."""
    return f"**{seat_names(table)[seat]}**"


def leading_event(table: Table) -> Event:
    """Return the event that the headline tells: the last move's throw, if it had one."""
    for event in table.headline:
        if event.kind in _THROWS:
            return event
    return table.headline[0]


def _own_bank(table: Table) -> Event | None:
    """Return the banking that followed a throw by itself, as when every die has scored."""
    for event in table.headline[1:]:
        if event.kind is Happened.BANKED:
            return event
    return None


def _banked_itself(table: Table, names: Sequence[str]) -> str:
    if banked := _own_bank(table):
        # Translators: every die has scored, which ends the turn. It must fit one line of a phone.
        return _("No dice left: {who} banks {points}", who=bold(names[banked.seat]), points=banked.points)
    return ""


def _rare_throw_line(table: Table, game: GameKind) -> str:
    event = leading_event(table)
    chance = game.rules.rarity(event.outcome) if event.kind is Happened.SCORED else 1
    return _("✨ **What a throw! {odds}** ✨", odds=one_in(chance)) if chance < RARE else ""
