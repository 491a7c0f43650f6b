"""Help, a server's settings, and being forgotten."""

from collections.abc import Mapping

from bot.tables.preferences import Preferences, setting_name
from bot.tables.requests import Refusal
from bot.ui.game import Game
from bot.ui.handlers.opening import checked_options
from bot.ui.ids import Control
from bot.ui.reply import Reply
from bot.ui.screens import guides
from bot.ui.screens.screen import Screen, confirmation
from bot.ui.services import Services


async def show_help(services: Services, reply: Reply) -> None:
    await reply.tell(guides.help_screen(services.games))


async def settings(services: Services, reply: Reply, values: Mapping[str, int]) -> None:
    if not reply.may("manage_guild"):
        raise Refusal("Settings are for people with Manage Server.")
    if values:
        await services.store.servers.set_preferences(reply.guild_id, values)
    preferences = await services.store.servers.preferences(reply.guild_id)
    await reply.tell(guides.settings(services.games, preferences, changed=bool(values)))


async def game_settings(services: Services, reply: Reply, game: Game, chosen: Mapping[str, int]) -> None:
    checked_options(Preferences({}), game, chosen)
    await settings(services, reply, {setting_name(game.rules, option): value for option, value in chosen.items()})


async def forget_me(services: Services, reply: Reply) -> None:
    question = (
        "Erase your name, id, ratings and statistics, in every server? This cannot be undone.\n"
        "You leave any game you are in, and past games show you as a former player. "
        "Messages already posted in Discord stay as they are."
    )
    await reply.tell(confirmation(question, Control.CONFIRM_FORGET, reply.user_id))


async def confirm_forget(services: Services, reply: Reply, user_id: int) -> None:
    if user_id != reply.user_id:
        raise Refusal("That button is not yours. Use `/forget-me`.")
    await services.retention.forget(user_id)
    await reply.edit(Screen("Done: I have erased your name and id. Play again whenever you like, with a clean slate."))
