"""The buttons and the menu of a running game. Its rows never come or go, so Roll and Stay stay under the thumb."""

import discord

from bot.games.rules import CONTINUE, Action, Verb
from bot.tables.table import Table
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import Item, button, select
from bot.ui.presenters.game_kind import GameKind
from bot.words import _, pgettext

_MENU_ROW, _MOVES_ROW, _EXTRAS_ROW, _LAST_ROW = range(4)


def controls(table: Table, game: GameKind) -> list[Item]:
    """Return the buttons, and the menu of keeps, for the decision at hand."""
    person, keeps_dice = table.in_turn.level is None, game.presenter.keeps_dice
    keep, actions = table.keep, table.actions

    def move(action: Action, style: discord.ButtonStyle) -> Item:
        label, enabled = game.presenter.label(table.state, action), person and action in actions
        control = Control(action.verb)
        return button(label, control, table.id, table.version, style=style, enabled=enabled, row=_MOVES_ROW)

    # Nobody stays before rolling, so Continue can borrow Stay's place.
    second = CONTINUE if CONTINUE in actions else Action(Verb.STAY, keep)
    items = [move(Action(Verb.ROLL, keep), discord.ButtonStyle.primary), move(second, discord.ButtonStyle.success)]
    if table.solo or not table.venue.has_clock:
        last_row = _LAST_ROW if keeps_dice else _EXTRAS_ROW
        # First in its row, so that a second tap lands on Cancel.
        items.append(button(_("Give up"), Control.GIVE_UP, table.id, row=last_row))
        # It may have had no lobby, and a friend in a DM no `rules`.
        items.append(button(pgettext("button", "Rules"), Control.RULES, table.id, row=last_row))
    if not (person or table.venue.bot_can_post):
        # Translators: a button that lets a computer take its turn, if the game has stood still.
        items.append(button(_("Carry on"), Control.CARRY_ON, table.id, row=_EXTRAS_ROW))
    elif keeps_dice:
        items.append(_keep_fewer(table, game, enabled=person))
    if table.options.coach:
        row = _EXTRAS_ROW if keeps_dice else _MOVES_ROW
        items.append(button(_("Hint"), Control.HINT, table.id, table.version, enabled=person, row=row))
    return [_keeps(table, game, enabled=person), *items] if keeps_dice else items


def _keep_fewer(table: Table, game: GameKind, *, enabled: bool) -> Item:
    keep, label = game.presenter.smaller_keep(table.state)
    arguments = (table.id, table.version, keep or "none")
    return button(label, Control.KEEP_FEWER, *arguments, enabled=enabled and bool(keep), row=_EXTRAS_ROW)


def _keeps(table: Table, game: GameKind, *, enabled: bool) -> Item:
    chosen = table.keep
    if chosen:
        keeps = dict.fromkeys([action.keep for action in table.actions if action.keep])
        labels = {keep: game.presenter.keep_label(table.state, keep) for keep in keeps}
    else:
        chosen, enabled, labels = "none", False, {"none": _("Nothing to keep yet")}
    options = [discord.SelectOption(label=label, value=keep, default=keep == chosen) for keep, label in labels.items()]
    shown = labels[chosen]  # for clients that ignore a new default
    return select(shown, options, Control.KEEP, table.id, table.version, enabled=enabled, row=_MENU_ROW)
