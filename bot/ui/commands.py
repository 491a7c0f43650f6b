"""The features' slash commands, in the form that discord.py registers."""

import inspect
import logging
from typing import Any

import discord
from discord import Interaction, app_commands

from bot.tables.requests import Refusal
from bot.ui.feature import Command, Group
from bot.ui.features import all_features
from bot.ui.kit.reply import Reply
from bot.ui.services import Services
from bot.words import _

log = logging.getLogger(__name__)

AnyCommand = app_commands.Command[Any, ..., None]


class Tree(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, services: Services) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for feature in all_features():
            for command in feature.commands(services.games):
                (self._group(command.group) if command.group else self).add_command(_slash_command(services, command))

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Handlers answer their own errors, so this is a command or an option that the bot does not have."""
        log.warning("An unknown command or option came from channel %s: %s", interaction.channel_id, error)
        async with Reply(interaction):
            raise Refusal(
                _("I don't know that command or option. Restart Discord to refresh its list, or try `/help`.")
            )

    def _group(self, group: Group) -> app_commands.Group:
        found = self.get_command(group.name)
        if not isinstance(found, app_commands.Group):
            found = app_commands.Group(
                name=group.name, description=str(group.description), default_permissions=group.permissions
            )
            self.add_command(found)
        return found


def _slash_command(services: Services, command: Command) -> AnyCommand:
    """discord.py reads options from a signature, and ours depend on the catalog, so the signature is made here."""

    async def callback(interaction: Interaction, **values: object) -> None:
        await services.serve(interaction, command.handler, **{k: v for k, v in values.items() if v is not None})

    options = command.options
    parameters = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option.kind)
        for key, option in options.items()
    ]
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    callback.__signature__ = inspect.Signature([first, *parameters])  # type: ignore[attr-defined]
    app_commands.describe(**{key: str(option.description) for key, option in options.items()})(callback)
    for key, option in options.items():
        if option.choices:
            choices = [app_commands.Choice(name=str(name), value=value) for value, name in option.choices.items()]
            app_commands.choices(**{key: choices})(callback)
    return app_commands.Command(name=command.name, description=str(command.description), callback=callback)
