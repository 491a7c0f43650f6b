"""Lists every command with the description that it is registered with, a group at a time."""

from collections.abc import Sequence

import discord

from bot.ui.features import all_features
from bot.ui.features.help.controls import HelpControl
from bot.ui.handling.feature import Command
from bot.ui.kit.screen import PINK, Screen, select
from bot.ui.kit.text import stacked
from bot.ui.presenters.game_kind import GameKinds
from bot.words import _

UNGROUPED = "-"  # in place of a group's name, for the commands that are in none


def usable_commands(games: GameKinds, *, direct: bool) -> list[Command]:
    """Return all the bot's commands or, with `direct`, those that work in DMs and in servers without the bot."""
    commands = (command for feature in all_features() for command in feature.commands(games))
    return [command for command in commands if command.anywhere or not direct]


def full_name(command: Command) -> str:
    return f"{command.group.name} {command.name}" if command.group else command.name


def command_list(commands: Sequence[Command], group: str) -> Screen:
    """Build the page of one group of commands, with a menu of the others. An unknown group gets the first page."""
    # Translators: in a menu, for the commands that have one word, such as /daily and /stats.
    options = {UNGROUPED: discord.SelectOption(label=_("General commands"), value=UNGROUPED)}
    for each in (command.group for command in commands if command.group):
        options[each.name] = discord.SelectOption(
            label=f"/{each.name}", value=each.name, description=str(each.description)
        )
    group = group if group in options else UNGROUPED
    here = (command for command in commands if (command.group.name if command.group else UNGROUPED) == group)
    lines = (f"`/{full_name(command)}` {command.description}" for command in here)
    embed = discord.Embed(title=options[group].label, description=stacked(*lines), colour=PINK)
    menu = select(_("More commands"), list(options.values()), HelpControl.COMMAND_GROUP, row=0)
    return Screen(embeds=[embed], controls=[menu])
