"""What has just happened at a table, in words."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bot.games.rules import Event, Happened
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GOLD, RED
from bot.ui.kit.text import bold_name, one_in, stacked
from bot.words import Message, _

RARE = 0.01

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
    Happened.WENT_FIRST: lambda who, _points: _("{who} was drawn to go first", who=who),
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


def headline(table: Table, game: GameKind, gallery: Gallery) -> Headline:
    """What led to the decision at hand: a throw, if there was one."""
    presenter = game.presenter
    event = next((event for event in table.headline if event.kind in _THROWS), table.headline[0])
    who = bold_name(table.player_at(event.seat))
    if event.kind not in _THROWS:
        if event.kind is Happened.BANKED:
            heading = _("Banked {points}", points=event.points)
            text = _("{who} now has {score}", who=who, score=table.current.scores[event.seat])
        else:
            heading, text = _HEADINGS.get(event.kind, ""), _sentence(table, game, event)
        return Headline(f"### {_ICONS[event.kind]} {heading}\n{text}", presenter.mascot, presenter.colour)
    throw = presenter.show_throw(event, table.keep, gallery.emojis)
    if event.kind is Happened.BUSTED:
        text, colour = presenter.tell_bust(event, who), RED
    else:
        text, colour = presenter.tell_score(event, table.keep, who), presenter.colour
        if (chance := table.rules.rarity(event.outcome)) < RARE:
            text, colour = stacked(text, _("✨ **What a throw! {odds}** ✨", odds=one_in(chance))), GOLD
    return Headline(f"### {throw.heading}\n{text}", throw.picture or presenter.mascot, colour)


def retell(table: Table, game: GameKind, events: Sequence[Event]) -> str:
    """The latest first."""
    return "\n".join(f"{_ICONS[event.kind]} {_sentence(table, game, event)}" for event in reversed(events))


def _sentence(table: Table, game: GameKind, event: Event) -> str:
    who = bold_name(table.player_at(event.seat))
    if event.kind is Happened.BUSTED:
        return game.presenter.tell_bust(event, who)
    return _SENTENCES[event.kind](who, event.points)
