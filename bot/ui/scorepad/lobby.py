"""Draws the scorepad before the game begins."""

from enum import StrEnum

import discord

from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.strategy.game_length import seconds_to_play, turns_to_play
from bot.tables.players import COMPUTER_NAMES, Level, Player
from bot.tables.results import Update
from bot.tables.table import Invitation, StopReason, Table
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GREY, Item, Screen, button, select
from bot.ui.kit.text import (
    COMPUTER_MARK,
    bold_name,
    distinct_players,
    duration,
    name_of,
    plain_name,
    side_by_side,
    small,
    stacked,
)
from bot.ui.presenters.game_kind import GameKind
from bot.ui.scorepad.options import deadline_time, footer, series_score, title
from bot.words import Message, _, listed, ngettext, pgettext

# What to call each level, and its character.
LEVELS = {
    # Translators: this and the next are the levels of computer players.
    Level.BEGINNER: (Message("beginner"), Message("A piglet who is still learning when to stop")),
    Level.STEADY: (Message("steady"), Message("An old farmhand with a sound rule of thumb")),
    Level.PERFECT: (Message("perfect"), Message("Has solved the game, and lets you know it")),
}
SLOW_TIMER = 600  # seconds; with this long for each decision, people come and go and minutes mean nothing
_TARGET_SHARES = (0.1, 0.3, 0.5, 1, 2)  # of the usual target


class Change(StrEnum):
    """What a line of the lobby's menu does. Its value is this, a colon, and a level, a target or a player."""

    ADD = "add"
    TARGET = "target"
    REMOVE = "remove"


def lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    present = (*table.seats, *table.awaited)
    shown = dict(zip(present, distinct_players(tuple(table.players[number] for number in present)), strict=True))
    challenge = table.invitation is Invitation.CHALLENGE
    # A challenge names its two people above, so its seats are worth listing only if computers have some.
    series = series_score(table)
    people = stacked(*(_seat(table, *entry) for entry in shown.items()), series)
    if challenge and not any(player.level for player in table.seated):
        people = game.presenter.pitch
    embed = discord.Embed(
        title=title(table, game), description=stacked(people, _terms(table, game)), colour=game.presenter.colour
    )
    embed.set_footer(text=footer(table))
    if not series:  # a phone has no room for both
        embed.set_thumbnail(url=gallery.urls.get(game.presenter.mascot))
    controls = _challenge_buttons(table) if challenge else [*_lobby_buttons(table), _menu(table, game, shown)]
    return Screen(stacked(_call(table, shown), _small_print(update)), [embed], controls)


def closed_lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table, text = update.table, _("This lobby has closed.")
    if table.invitation is Invitation.CHALLENGE and not table.people:
        text = _("The challenge was withdrawn.")
    elif (stop := table.stop) and stop.by is not None:
        who = bold_name(table.players[stop.by])
        declined = stop.reason is StopReason.DECLINED
        text = _("{who} declined the challenge.", who=who) if declined else _("{who} closed this lobby.", who=who)
    embed = discord.Embed(title=title(table, game), description=text, colour=GREY)
    return Screen(embeds=[embed], controls=[button(_("New game"), Control.REOPEN, table.id)])


def _call(table: Table, shown: dict[int, Player]) -> str:
    """Return the line above the lobby that says who should do what."""
    awaited = listed(f"<@{table.players[number].user_id}>" for number in table.awaited)
    if table.invitation is Invitation.CHALLENGE:
        return _("{who}, {challenger} challenges you!", who=awaited, challenger=bold_name(shown[table.seats[0]]))
    if table.awaited:
        # Translators: {who} is one person or several.
        return _("Rematch! Waiting for {who}.", who=awaited)
    return _("Press Start when everyone is here.") if len(table.seats) >= MIN_SEATS else _("Join, or add a computer.")


def _seat(table: Table, number: int, player: Player) -> str:
    if number in table.awaited:
        return f"⏳ {name_of(player)}"
    if player.level:
        return side_by_side(bold_name(player), LEVELS[player.level][0])
    return f"{'👑' if table.players[number] == table.host else '✅'} {bold_name(player)}"


def _terms(table: Table, game: GameKind) -> str:
    """Say how long the game takes, and what clock it has."""
    # Translators: the time for each decision. Keep it short: it shares a line.
    clock = _("{time} a move", time=duration(table.options.timer)) if _will_be_timed(table) else _("No turn clock")
    return f"*{side_by_side(_length(table, game, table.options.target), clock)}*"


def _will_be_timed(table: Table) -> bool:
    """Return whether turns will run out. A person who is still waiting for company has a clock once it comes."""
    return table.timed or (table.venue.has_clock and (len(table.seats) < MIN_SEATS or bool(table.awaited)))


def _small_print(update: Update) -> str:
    table = update.table
    # Translators: how many of the table's seats are taken.
    seats = _("{seated} of {seats} seats", seated=len(table.seats), seats=MAX_SEATS)
    # Translators: when a lobby closes, if nothing happens before then. {time} is a time of day.
    closing = _("Open until {time}", time=deadline_time(table, update.deadline)) if update.deadline else ""
    return small(side_by_side("" if table.invitation is Invitation.CHALLENGE else seats, closing))


def _length(table: Table, game: GameKind, target: int) -> str:
    if table.options.timer >= SLOW_TIMER and _will_be_timed(table):
        turns = max(1, round(turns_to_play(game.strategy, target, table.seats_claimed)))
        # Translators: how long a slow game takes, for each player. Keep it short: it shares a line.
        return ngettext("About {count} turn each", "About {count} turns each", turns)
    minutes = max(1, round(seconds_to_play(game.strategy, target, table.seats_claimed) / 60))
    # Translators: how long a game takes.
    return _("About {minutes} min", minutes=minutes if minutes < 20 else round(minutes / 5) * 5)


def _challenge_buttons(table: Table) -> list[Item]:
    return [
        button(_("Accept"), Control.ACCEPT, table.id, style=discord.ButtonStyle.success),
        button(_("Decline"), Control.DECLINE, table.id),
        # Translators: the challenger takes the challenge back.
        button(_("Withdraw"), Control.LEAVE, table.id),
        *_information(table),
    ]


def _lobby_buttons(table: Table) -> list[Item]:
    # Join stays usable at a full table, where it says what to do instead.
    return [
        button(_("Join"), Control.JOIN, table.id, style=discord.ButtonStyle.primary),
        button(_("Add computer"), Control.ADD, table.id, table.version, enabled=_has_room(table)),
        button(
            _("Start"),
            Control.START,
            table.id,
            style=discord.ButtonStyle.success,
            enabled=len(table.seats) >= MIN_SEATS,
        ),
        button(_("Leave"), Control.LEAVE, table.id, row=1),
        *_information(table),
    ]


def _information(table: Table) -> list[Item]:
    return [
        button(pgettext("button", "Rules"), Control.RULES, table.id, row=1),
        # Translators: a button that shows how the dice can be checked.
        button(_("Fair dice"), Control.DICE, table.id, row=1),
    ]


def _has_room(table: Table) -> bool:
    return table.seats_claimed < MAX_SEATS


def _menu(table: Table, game: GameKind, shown: dict[int, Player]) -> Item:
    def line(change: Change, subject: object, emoji: str, label: str, detail: str = "") -> discord.SelectOption:
        return discord.SelectOption(label=label, value=f"{change}:{subject}", description=detail or None, emoji=emoji)

    lines = [
        line(Change.TARGET, target, "🎯", _("Play to {target}", target=target), _length(table, game, target))
        for target in _targets(table)
    ]
    lines += [
        line(
            Change.ADD,
            level,
            COMPUTER_MARK,
            side_by_side(_("Add {name}", name=COMPUTER_NAMES[level]), grade),
            str(character),
        )
        for level, (grade, character) in LEVELS.items()
        if _has_room(table)
    ]
    lines += [
        line(Change.REMOVE, number, "👋", _("Remove {name}", name=plain_name(player)))
        for number, player in shown.items()
        if table.players[number] != table.host
    ]
    return select(_("Target, computers, seats…"), lines, Control.CHANGE, table.id, table.version, row=2)


def _targets(table: Table) -> list[int]:
    rules = table.rules
    shares = (round(share * rules.default_target) for share in _TARGET_SHARES)
    return sorted({table.options.target, *(target for target in shares if target in rules.targets)})
