"""Turns the features' commands into discord.py's, and registers them."""

import inspect
import logging
from collections.abc import Callable, Mapping
from typing import Any

import discord
from discord import Interaction, app_commands

from bot.tables.refusals import Refusal
from bot.ui.connection.translator import Translator, translatable
from bot.ui.features import all_features
from bot.ui.handling.feature import Command, Group, Option, UserMenu
from bot.ui.handling.services import Services
from bot.ui.kit.reply import Reply
from bot.words import _

log = logging.getLogger(__name__)

MOST_CHOICES = 25  # Discord's limit

AnyCommand = app_commands.Command[Any, ..., None]


class Tree(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, services: Services) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._offered_anywhere: list[AnyCommand | app_commands.Group | app_commands.ContextMenu] = []
        for feature in all_features():
            for command in feature.commands(services.games):
                slash, group = _slash_command(services, command), command.group and self._group(command.group)
                (group or self).add_command(slash)
                if command.anywhere:
                    self._offered_anywhere.append(group or slash)  # Discord offers a group whole, or not at all
            for menu in feature.user_menus(services.games):
                self._offered_anywhere.append(entry := _user_menu(services, menu))
                self.add_command(entry)
        self._offer(to_people=True)

    async def register(self) -> None:
        """Send Discord the whole list of global commands.

        The same list again changes nothing, so none appears twice.
        """
        await self.set_translator(Translator())
        try:
            await self.sync()
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            self._offer(to_people=False)
            await self.sync()
            log.info("People cannot install this app for their DMs yet. `doctor` says how to switch that on.")

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """Log a command that another program left in a server. If it has the name of one of ours, ours is run."""
        data: Any = interaction.data
        if server := data.get("guild_id"):  # given only for a server's own commands, and ours are global
            log.warning(
                "/%s is a command that an earlier program with this token left in server %s. "
                "To clear such commands, run: python -m bot doctor --clear-commands %s",
                *(data["name"], server, server),
            )
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Answer a command or an option that the bot does not have. Handlers answer their own errors."""
        if "guild_id" not in (interaction.data or {}):
            log.warning("An unknown command or option came from channel %s: %s", interaction.channel_id, error)
        async with Reply(interaction):
            raise Refusal(
                _("I don't know that command or option. Restart Discord to refresh its list, or try `/help`.")
            )

    def _offer(self, *, to_people: bool) -> None:
        """Offer in DMs the commands that work there. With `to_people`, also offer them as a user install."""
        for command in self._offered_anywhere:
            command.allowed_installs = app_commands.AppInstallationType(guild=True, user=to_people)
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=to_people
            )

    def _group(self, group: Group) -> app_commands.Group:
        found = self.get_command(group.name)
        if not isinstance(found, app_commands.Group):
            found = app_commands.Group(
                name=group.name, description=translatable(group.description), default_permissions=group.permissions
            )
            self.add_command(found)
        return found


def _slash_command(services: Services, command: Command) -> AnyCommand:
    """Build a discord.py command. It reads options from a signature, so one is made for the callback."""

    async def handler(services: Services, reply: Reply, /, **values: object) -> None:
        if not command.anywhere:
            reply.require_server()
        await command.handler(services, reply, **{key: value for key, value in values.items() if value is not None})

    async def callback(interaction: Interaction, **values: object) -> None:
        await services.serve(interaction, handler, **values)

    options = command.options
    parameters = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=_default(option), annotation=option.kind)
        for key, option in options.items()
    ]
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    callback.__signature__ = inspect.Signature([first, *parameters])  # type: ignore[attr-defined]
    app_commands.describe(**{key: translatable(option.description) for key, option in options.items()})(callback)
    for key, option in options.items():
        if option.choices:
            choices = [app_commands.Choice(name=translatable(name), value=v) for v, name in option.choices.items()]
            app_commands.choices(**{key: choices})(callback)
        if option.suggest:
            app_commands.autocomplete(**{key: _autocomplete(option.suggest)})(callback)
    description = translatable(command.description)
    return app_commands.Command(
        name=command.name, description=description, callback=callback, auto_locale_strings=False
    )


def _default(option: Option) -> object:
    return inspect.Parameter.empty if option.required else None


def _autocomplete(suggest: Callable[[str], Mapping[str, str]]) -> Any:
    async def autocomplete(_interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return [app_commands.Choice(name=name, value=value) for value, name in suggest(typed).items()][:MOST_CHOICES]

    return autocomplete


def _user_menu(services: Services, menu: UserMenu) -> app_commands.ContextMenu:
    async def callback(interaction: Interaction, person: discord.Member | discord.User) -> None:
        await services.serve(interaction, menu.handler, person)

    return app_commands.ContextMenu(name=translatable(menu.name), callback=callback)
