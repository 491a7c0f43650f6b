"""Handles `/help`, each game's `rules` command, and the buttons that lead from them."""

from dataclasses import replace
from typing import NamedTuple

from bot.games.rules import default_house
from bot.games.versions import for_rules
from bot.tables.formats import format_of
from bot.tables.options import Options
from bot.tables.refusals import Refusal
from bot.tables.table import Table
from bot.ui.features.help.command_list import UNGROUPED, command_list, usable_commands
from bot.ui.features.help.overview import help_screen
from bot.ui.features.help.privacy_note import privacy_note
from bot.ui.features.help.rules_card import details_page, house_rules_page, rules_card
from bot.ui.handling.services import Services, live_game
from bot.ui.handling.traces import describe_traces
from bot.ui.kit.reply import UNKNOWN_BUTTON, Reply
from bot.ui.presenters.game_kind import GameKind


class _Terms(NamedTuple):
    """The game and the options whose rules are shown."""

    game: GameKind
    options: Options
    timed: bool


async def show_help(services: Services, reply: Reply) -> None:
    await reply.tell(help_screen(services.games, direct=not reply.guild_id))


async def show_commands(services: Services, reply: Reply) -> None:
    await reply.tell(command_list(usable_commands(services.games, direct=not reply.guild_id), UNGROUPED))


async def turn_to_group(services: Services, reply: Reply, group: str) -> None:
    await reply.edit(command_list(usable_commands(services.games, direct=not reply.guild_id), group))


async def show_privacy(services: Services, reply: Reply) -> None:
    application = services.client.application
    await reply.tell(privacy_note(describe_traces(services), application.privacy_policy_url if application else None))


async def rules(services: Services, reply: Reply, game: GameKind) -> None:
    """Show a game's rules with the options of this channel's table, or else with the server's defaults."""
    update = await live_game(services, reply.channel_id)
    if update and update.table.command == game.key:
        await table_rules(services, reply, update.table.id)
    else:
        await kind_rules(services, reply, game.key)


async def kind_rules(services: Services, reply: Reply, key: str) -> None:
    """Show the rules of a kind of game, with the server's defaults."""
    game, options, timed = await _usual_terms(services, reply, key)
    variants = _variants_of(services, reply, game)
    await reply.tell(rules_card(game, options, services.gallery, timed=timed, variants=variants))


async def table_rules(services: Services, reply: Reply, game_id: int) -> None:
    """Show the rules of the table whose Rules button was pressed."""
    game, options, timed = await _terms(services, reply, "", game_id)
    variants = _variants_of(services, reply, game)
    await reply.tell(rules_card(game, options, services.gallery, timed=timed, game_id=game_id, variants=variants))


async def details(services: Services, reply: Reply, key: str, game_id: int, page: int) -> None:
    """Show one of the further pages of a game's rules, such as its odds."""
    game, options, _timed = await _terms(services, reply, key, game_id)
    pages = game.presenter.details(options.house, services.gallery.emojis)
    if page >= len(pages):
        raise Refusal(UNKNOWN_BUTTON)
    await reply.tell(details_page(game, pages[page]))


async def house_rules(services: Services, reply: Reply, key: str, game_id: int) -> None:
    game, options, timed = await _terms(services, reply, key, game_id)
    await reply.tell(house_rules_page(game, options, timed=timed))


async def _terms(services: Services, reply: Reply, key: str, game_id: int) -> _Terms:
    """Return the terms of a table or, if `game_id` is 0, the server's usual ones for a kind of game."""
    if not game_id:
        return await _usual_terms(services, reply, key)
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    return _Terms(for_rules(services.games, table.rules), table.options, _is_timed(table))


async def _usual_terms(services: Services, reply: Reply, key: str) -> _Terms:
    games = services.games
    if key not in games and key not in games.variants:
        raise Refusal(UNKNOWN_BUTTON)
    game, preferences = games[key], await services.store.servers.preferences(reply.guild_id)
    if key in games:
        return _Terms(game, preferences.options(game.rules), timed=bool(reply.guild_id))
    # A variant has no settings of its own: it takes its target from the game whose commands it shares.
    options = preferences.options(games[_command_of(game)].rules)
    return _Terms(game, replace(options, house=default_house(game.rules.house_rules)), timed=False)


def _variants_of(services: Services, reply: Reply, game: GameKind) -> list[GameKind]:
    """Return the variants that a game's commands can open here."""
    variants = services.games.variants.values() if reply.guild_id else ()
    return [variant for variant in variants if _command_of(variant) == game.key]


def _command_of(game: GameKind) -> str:
    return format_of(game.rules).command(game.rules)


def _is_timed(table: Table) -> bool:
    return table.timed or (table.venue.has_clock and not table.state)  # a lobby gets one once a second person joins
