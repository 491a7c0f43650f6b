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
from bot.ui.kit.text import duration, name_of, relative_time
from bot.ui.scorepad.options import terms, title

# What to call each level, and its character.
LEVELS = {
    Level.BEGINNER: ("beginner", "A piglet who is still learning when to stop"),
    Level.STEADY: ("steady", "An old farmhand with a sound rule of thumb"),
    Level.PERFECT: ("perfect", "Has solved the game, and lets you know it"),
}


def lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    table = update.table
    embed = discord.Embed(title=title(table, game), description=game.presenter.pitch, colour=game.presenter.colour)
    embed.set_thumbnail(url=gallery.urls.get(game.presenter.mascot))
    seats = (f"**{name_of(p)}**" + (f" · {LEVELS[p.level][0]}" if p.level else "") for p in table.seated)
    embed.add_field(name=f"Players · {len(table.seats)} of {MAX_SEATS}", value="\n".join(seats), inline=False)
    closing = f"Closes {relative_time(update.deadline or 0)} if left idle"
    house = f"{duration(table.options.timer)} for each decision\n{terms(table)}\n{closing}"
    embed.add_field(name="This table", value=house, inline=False)
    embed.add_field(name="Dice fingerprint", value=f"`{fingerprint(table.setup.secret)}`", inline=False)
    ready = len(table.seats) >= MIN_SEATS
    content = "Press Start when everyone is here." if ready else "Join in, or add a computer."
    return Screen(content, [embed], _controls(table, ready=ready))


def closed_lobby(update: Update, game: GameKind, gallery: Gallery) -> Screen:
    text = f"This lobby has closed. `/{game.key} start` opens a new one."
    return Screen(embeds=[discord.Embed(title=title(update.table, game), description=text, colour=GREY)])


def _controls(table: Table, *, ready: bool) -> list[Item]:
    room = len(table.seats) < MAX_SEATS
    levels = [
        discord.SelectOption(label=f"{NAMES[level]} · {grade}", value=level, description=character)
        for level, (grade, character) in LEVELS.items()
    ]
    controls = [
        button("Join", Control.JOIN, table.id, style=discord.ButtonStyle.primary, enabled=room),
        button("Leave", Control.LEAVE, table.id),
        button("Add computer", Control.ADD, table.id, table.version, enabled=room),
        button("Start", Control.START, table.id, style=discord.ButtonStyle.success, enabled=ready),
        select("Add a computer by level…", levels, Control.LEVEL, table.id, table.version, enabled=room, row=1),
    ]
    computers = [
        discord.SelectOption(label=player.name, value=str(number))
        for number, player in zip(table.seats, table.seated, strict=True)
        if player.level
    ]
    if computers:
        controls.append(select("Remove a computer…", computers, Control.REMOVE, table.id, row=2))
    return controls
