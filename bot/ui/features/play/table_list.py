"""Draws a list of live tables, with those that wait for the reader first."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import discord

from bot.tables.results import Update
from bot.tables.table import Phase, Table
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import PINK, Screen, button
from bot.ui.kit.text import distinct_players, fitted, name_of, side_by_side, stacked
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.options import deadline_time
from bot.words import Message, _

PAGE_SIZE, NAMES_SHOWN = 5, 3


class Scope(StrEnum):
    """Which of a server's tables are listed."""

    OWN = "own"
    EVERYONE = "everyone"
    THREADS = "threads"  # of one channel


class Listed(NamedTuple):
    update: Update
    game: GameKind
    link: str  # to its scorepad


_TITLES = {
    Scope.OWN: Message("Your tables"),
    Scope.EVERYONE: Message("Tables in this server"),
    Scope.THREADS: Message("Tables in this channel's threads"),
}


def table_list(tables: Sequence[Listed], user_id: int, scope: Scope, page: int) -> Screen:
    if not tables:
        none = _("You have no table in this server.") if scope is Scope.OWN else _("Nobody is playing just now.")
        return Screen(stacked(none, _("`/help` starts a game in one tap.")))

    def urgency(listed: Listed) -> tuple[bool, float, bool, int]:
        table, due = listed.update.table, _waits_for(listed.update.table, user_id)
        return not due, (due and listed.update.deadline) or math.inf, not table.expects(user_id), table.id

    last = (len(tables) - 1) // PAGE_SIZE
    page = min(page, last)
    shown = sorted(tables, key=urgency)[page * PAGE_SIZE :][:PAGE_SIZE]
    text = "\n\n".join(_entry(listed, user_id) for listed in shown)
    embed = discord.Embed(title=side_by_side(_TITLES[scope], str(len(tables))), description=text, colour=PINK)
    paging = [
        button(_("‹ Previous"), Control.GAMES, scope, max(page - 1, 0), enabled=page > 0),
        button(_("Next ›"), Control.GAMES, scope, page + 1, enabled=page < last),
    ]
    return Screen(embeds=[embed], controls=paging if last else [])


def _waits_for(table: Table, user_id: int) -> bool:
    """Return whether it is this person's turn, or they have an invitation to answer."""
    if table.phase is Phase.LOBBY:
        return table.number_of(user_id) in table.awaited
    return table.format.takes_turns and table.in_turn.user_id == user_id


def _entry(listed: Listed, user_id: int) -> str:
    table, presenter = listed.update.table, listed.game.presenter
    game = _("{game} to {target}", game=presenter.title, target=table.options.target)
    players = distinct_players(table.players[number] for number in (*table.seats, *table.awaited))
    return stacked(
        f"{presenter.icon} **[{game}]({listed.link})**",
        side_by_side(
            f"<#{table.setup.channel_id}>", fitted(map(name_of, players), most=NAMES_SHOWN) if players else ""
        ),
        _progress(listed.update, user_id),
    )


def _progress(update: Update, user_id: int) -> str:
    table = update.table
    if _waits_for(table, user_id):
        call = _("You are invited") if table.phase is Phase.LOBBY else _("Your turn")
        # Translators: follows "Your turn". {time} is a time of day, or a date.
        until = _("until {time}", time=deadline_time(table, update.deadline)) if update.deadline else ""
        return side_by_side(f"👉 **{call}**", until)
    if table.phase is Phase.LOBBY:
        return _("Waiting for players")
    if not table.format.takes_turns:
        return _("Under way")
    return _("{who} is playing…", who=name_of(distinct_players(table.seated)[table.current.seat]))
