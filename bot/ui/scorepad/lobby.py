"""The scorepad before the game begins."""

import discord

from bot.games.dice import fingerprint
from bot.games.rules import MAX_SEATS, MIN_SEATS
from bot.tables.levels import NAMES, Level
from bot.tables.table import Table
from bot.tables.update import Update
from bot.ui.game_kind import GameKind
from bot.ui.kit.emojis import Gallery
from bot.ui.kit.ids import Control
from bot.ui.kit.screen import GREY, Item, Screen, button, select
from bot.ui.kit.text import bold_name, duration, relative_time, side_by_side, stacked
from bot.ui.scorepad.options import terms, title
from bot.words import Message, _

# What to call each level, and its character.
LEVELS = {
    # Translators: this and the next are the levels of computer players.
    Level.BEGINNER: (Message("beginner"), Message("A piglet who is still learning when to stop")),
    Level.STEADY: (Message("steady"), Message("An old farmhand with a sound rule of thumb")),
    Level.PERFECT: (Message("perfect"), Message("Has solved the game, and lets you know it")),
}


def lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    embed = discord.Embed(title=title(table, game), description=game.presenter.pitch, colour=game.presenter.colour)
    embed.set_thumbnail(url=gallery.urls.get(game.presenter.mascot))
    seats = (
        side_by_side(bold_name(player), LEVELS[player.level][0] if player.level else "") for player in table.seated
    )
    players = _("Players · {seated} of {seats}", seated=len(table.seats), seats=MAX_SEATS)
    embed.add_field(name=players, value=stacked(*seats), inline=False)
    # Translators: Discord shows {when} as "in 10 minutes".
    closing = _("Closes {when} if left idle", when=relative_time(update.deadline or 0))
    house = stacked(_("{time} for each decision", time=duration(table.options.timer)), terms(table), closing)
    embed.add_field(name=_("This table"), value=house, inline=False)
    embed.add_field(name=_("Dice fingerprint"), value=f"`{fingerprint(table.setup.secret)}`", inline=False)
    ready = len(table.seats) >= MIN_SEATS
    content = _("Press Start when everyone is here.") if ready else _("Join in, or add a computer.")
    return Screen(content, [embed], _controls(table, ready=ready))


def closed_lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    text = _("This lobby has closed. `/{game} start` opens a new one.", game=game.key)
    return Screen(embeds=[discord.Embed(title=title(update.table, game), description=text, colour=GREY)])


def _controls(table: Table, *, ready: bool) -> list[Item]:
    room = len(table.seats) < MAX_SEATS
    levels = [
        discord.SelectOption(label=f"{NAMES[level]} · {grade}", value=level, description=str(character))
        for level, (grade, character) in LEVELS.items()
    ]
    controls = [
        button(_("Join"), Control.JOIN, table.id, style=discord.ButtonStyle.primary, enabled=room),
        button(_("Leave"), Control.LEAVE, table.id),
        button(_("Add computer"), Control.ADD, table.id, table.version, enabled=room),
        button(_("Start"), Control.START, table.id, style=discord.ButtonStyle.success, enabled=ready),
        select(_("Add a computer by level…"), levels, Control.LEVEL, table.id, table.version, enabled=room, row=1),
    ]
    computers = [
        discord.SelectOption(label=player.name, value=str(number))
        for number, player in zip(table.seats, table.seated, strict=True)
        if player.level
    ]
    if computers:
        controls.append(select(_("Remove a computer…"), computers, Control.REMOVE, table.id, row=2))
    return controls
