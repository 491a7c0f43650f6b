"""Handles `/help`, each game's `rules` command, and a table's Rules button."""

from bot.games.versions import for_rules
from bot.tables.table import Table
from bot.ui.features.help.overview import help_screen
from bot.ui.features.help.rules_card import rules_card
from bot.ui.handling.services import Services, live_game
from bot.ui.kit.ids import Control
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen, button
from bot.ui.presenters.game_kind import GameKind
from bot.words import _


async def show_help(services: Services, reply: Reply) -> None:
    await reply.tell(help_screen(services.games, direct=not reply.guild_id))


async def rules(services: Services, reply: Reply, game: GameKind) -> None:
    """Show a game's rules with the options of this channel's table, or else with the server's defaults."""
    update = await live_game(services, reply.channel_id)
    if update and update.table.command == game.key:
        await reply.tell(_card_of(services, update.table))
    else:
        options = (await services.store.servers.preferences(reply.guild_id)).options(game.rules)
        await reply.tell(rules_card(game, options, services.gallery, timed=bool(reply.guild_id)))


async def table_rules(services: Services, reply: Reply, game_id: int) -> None:
    """Show the rules of the table whose Rules button was pressed."""
    await reply.tell(_card_of(services, (await services.sessions.look(game_id, reply.channel_id)).table))


def _card_of(services: Services, table: Table) -> Screen:
    timed = table.timed or (table.venue.has_clock and not table.state)  # a lobby gets one once a second person joins
    card = rules_card(for_rules(services.games, table.rules), table.options, services.gallery, timed=timed)
    return card._replace(controls=[button(_("Fair dice"), Control.DICE, table.id)])
