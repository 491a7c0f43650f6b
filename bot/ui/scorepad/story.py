"""What has just happened at a table, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.games.rules import Event, Happened
from bot.tables.table import Table
from bot.ui.game_kind import GameKind
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.screen import GOLD, RED
from bot.ui.kit.text import name_of, one_in

RARE = 0.01

_THROWS = (Happened.SCORED, Happened.BUSTED)
# An icon, a heading, and what follows the player's name.
_TELLINGS = {
    Happened.WENT_FIRST: ("🎲", "Game on", "was drawn to go first"),
    Happened.BUSTED: ("💥", "", ""),
    Happened.BANKED: ("💰", "Banked {points:,}", "banked {points:,}"),
    Happened.TOOK_OVER: ("🔁", "", "continued from {points:,}"),
    Happened.BEGAN_FINAL_ROUND: ("🏁", "", "reached {points:,}: final round!"),
    Happened.TIMED_OUT: ("⏰", "Time's up", "timed out"),
    Happened.REMOVED: ("⏰", "Time's up", "timed out twice and is out"),
    Happened.LEFT: ("👋", "One seat fewer", "left the game"),
}


class Headline(NamedTuple):
    text: str
    picture: str
    colour: int


def headline(table: Table, game: GameKind, gallery: Gallery) -> Headline:
    """What led to the decision at hand: a throw, if there was one."""
    presenter = game.presenter
    event = next((event for event in table.headline if event.kind in _THROWS), table.headline[0])
    if event.kind not in _THROWS:
        icon, heading, _ = _TELLINGS[event.kind]
        text = _sentence(table, game, event)
        if event.kind is Happened.BANKED:
            text = f"**{name_of(table.player_at(event.seat))}** now has {table.current.scores[event.seat]:,}"
        return Headline(f"### {icon} {heading.format(points=event.points)}\n{text}", presenter.mascot, presenter.colour)
    throw = presenter.throw(event, table.keep, gallery.emojis)
    if event.kind is Happened.BUSTED:
        text, colour = _sentence(table, game, event), RED
    else:
        text, colour = f"**{name_of(table.player_at(event.seat))}** {throw.scoring}", presenter.colour
        if (chance := table.rules.rarity(event.outcome)) < RARE:
            text, colour = f"{text}\n✨ **What a throw! {one_in(chance)}** ✨", GOLD
    return Headline(f"### {throw.heading}\n{text}", throw.picture or presenter.mascot, colour)


def retell(table: Table, game: GameKind, events: Sequence[Event]) -> str:
    """The latest first."""
    return "\n".join(f"{_TELLINGS[event.kind][0]} {_sentence(table, game, event)}" for event in reversed(events))


def _sentence(table: Table, game: GameKind, event: Event) -> str:
    deed = _TELLINGS[event.kind][2].format(points=event.points)
    if event.kind is Happened.BUSTED:
        deed = game.presenter.bust(event)
    elif event.kind is Happened.TIMED_OUT and event.points:
        deed += f" and banked {event.points:,}"
    return f"**{name_of(table.player_at(event.seat))}** {deed}"
