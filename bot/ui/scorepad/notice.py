"""Draws what a channel is told of a game that is played in one of its threads."""

from collections.abc import Sequence

from bot.games.versions import for_rules
from bot.tables.players import Person
from bot.tables.results import places
from bot.tables.table import Phase, Table
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import bold_name, distinct_players, escape, fitted, name_of, small, stacked
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.ui.scorepad.options import title
from bot.words import _, ngettext, number

RESULTS_SHOWN = 6
_RIVALS_SHOWN, _RIVALS_LENGTH = 3, 120  # so that all the results fit one message


def opening_notice(opener: Person, game: GameKind) -> Screen:
    name = escape(opener.name)
    return Screen(_("**{name}** opened a table of {game}. Join in the thread!", name=name, game=game.heading))


def has_news(table: Table) -> bool:
    """Return whether the parent channel should hear of this game's end. A rematch that comes to nothing is no news."""
    setup = table.setup
    opened_the_thread = setup.id < setup.channel_id  # ids grow with time
    return bool(setup.parent_id) and not table.live and (table.phase is Phase.FINISHED or opened_the_thread)


def results_notice(games: GameKinds, ended: Table, finished: Sequence[Table], in_all: int) -> Screen:
    """List a thread's last few results, and count the earlier ones. With none, say that the game has `ended`."""
    earlier = in_all - len(finished)
    return Screen(
        stacked(
            small(ngettext("{count} earlier game", "{count} earlier games", earlier)) if earlier else "",
            *(_result_line(table, for_rules(games, table.rules)) for table in finished or [ended]),
        )
    )


def _result_line(table: Table, game: GameKind) -> str:
    if table.state is None or (winner := table.state.winner) is None or table.phase is not Phase.FINISHED:
        return _("{game} ended with no result.", game=title(table, game))
    players, scores = distinct_players(table.seated), table.state.scores
    sides = [
        f"{name_of(players[seat])} {number(scores[seat])}"
        for seat in sorted(range(len(players)), key=places(table.state).__getitem__)
        if seat != winner
    ]
    # Translators: {game} is such as "Pass the Pigs to 100", and {others} such as "Bob 60 and Cleo 35".
    return _(
        "{game}: 🏆 {who} won with {score}, against {others}.",
        game=title(table, game),
        who=bold_name(players[winner]),
        score=scores[winner],
        others=fitted(sides, _RIVALS_LENGTH, most=_RIVALS_SHOWN),
    )
