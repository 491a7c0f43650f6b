"""`/help`, and each game's `rules`."""

from bot.games.versions import for_rules
from bot.ui.features.help.overview import help_screen
from bot.ui.features.help.rules_card import rules_card
from bot.ui.game_kind import GameKind
from bot.ui.kit.reply import Reply
from bot.ui.services import Services, live_game


async def show_help(services: Services, reply: Reply) -> None:
    await reply.tell(help_screen(services.games))


async def rules(services: Services, reply: Reply, game: GameKind) -> None:
    update = await live_game(services, reply.channel_id)
    if update and update.table.rules.key == game.key:
        game, options = for_rules(services.games, update.table.rules), update.table.options
    else:
        options = (await services.store.servers.preferences(reply.guild_id)).options(game.rules)
    await reply.tell(rules_card(game, options, services.gallery))
