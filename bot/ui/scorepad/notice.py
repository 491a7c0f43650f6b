"""Draws what a channel is told of a game that is played in one of its threads."""

from bot.tables.players import Person
from bot.tables.table import Phase, Table
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import bold_name, distinct_players, escape
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.options import title
from bot.words import _


def opening_notice(opener: Person, game: GameKind) -> Screen:
    name = escape(opener.name)
    return Screen(_("**{name}** opened a table of {game}. Join in the thread!", name=name, game=game.heading))


def has_news(table: Table) -> bool:
    """Return whether the parent channel should hear of this game's end. A rematch that comes to nothing is no news."""
    setup = table.setup
    opened_the_thread = setup.id < setup.channel_id  # ids grow with time
    return bool(setup.parent_id) and not table.live and (table.phase is Phase.FINISHED or opened_the_thread)


def closing_notice(table: Table, game: GameKind) -> Screen:
    if table.state is None or (winner := table.state.winner) is None or table.phase is not Phase.FINISHED:
        return Screen(_("{game} ended with no result.", game=title(table, game)))
    who, score = bold_name(distinct_players(table.seated)[winner]), table.state.scores[winner]
    # Translators: {game} is such as "Pass the Pigs to 100".
    return Screen(_("{game}: 🏆 {who} won with {score}.", game=title(table, game), who=who, score=score))
