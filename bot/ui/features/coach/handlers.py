"""The Hint button."""

from bot.games.versions import for_rules
from bot.tables.requests import Refusal, require_turn
from bot.ui.features.coach import screens
from bot.ui.features.coach.last_hints import LastHints
from bot.ui.game_kind import STILL_SOLVING
from bot.ui.kit.reply import Reply
from bot.ui.services import Services
from bot.words import _

_last_hints = LastHints()


async def hint(services: Services, reply: Reply, game_id: int, version: int) -> None:
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    if not table.options.coach:
        raise Refusal(_("This game has no coach."))
    require_turn(table, reply.user_id, version)
    game = for_rules(services.games, table.rules)
    values = game.strategy.values(table.state)
    if values is None:
        raise Refusal(STILL_SOLVING)
    await reply.tell(screens.hint(table, game, values, exact=game.strategy.exact(table.state)))
    await _last_hints.replace_with(reply.interaction)
