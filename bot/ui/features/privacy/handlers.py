"""Being forgotten."""

from bot.tables.requests import Refusal
from bot.ui.features.privacy import thread_titles
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, confirmation
from bot.ui.services import Services
from bot.words import _


async def forget_me(services: Services, reply: Reply) -> None:
    question = _(
        "Erase your name, id, ratings, streaks and statistics, in every server? This cannot be undone.\n"
        "You leave any game you are in, and past games show you as a former player. "
        "Messages already posted in Discord stay as they are."
    )
    await reply.tell(confirmation(question, Control.CONFIRM_FORGET, reply.user_id))


async def confirm_forget(services: Services, reply: Reply, user_id: int) -> None:
    if user_id != reply.user_id:
        raise Refusal(_("That button is not yours. Use `/forget-me`."))
    threads = await services.store.directory.threads_named_after(user_id)
    await services.retention.forget(user_id)
    await reply.edit(
        Screen(_("Done: I have erased your name and id. Play again whenever you like, with a clean slate."))
    )
    await thread_titles.remove_names(reply.interaction.client, threads)
