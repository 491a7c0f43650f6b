"""Handles the Hint button of a coached game."""

from collections.abc import Mapping

import discord

from bot.games.rules import Action, Happened
from bot.games.versions import for_rules
from bot.tables.refusals import Refusal
from bot.tables.requests import require_turn
from bot.tables.table import Table
from bot.ui.handling.feature import Feature, Route
from bot.ui.handling.services import Services
from bot.ui.kit.ids import Control, number
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import side_by_side
from bot.ui.presenters.game_kind import STILL_SOLVING, GameKind
from bot.words import _, percentage

MOVES_SHOWN = 3


async def hint(services: Services, reply: Reply, game_id: int, version: int) -> None:
    """Privately show the player whose turn it is their best moves."""
    table = (await services.sessions.look(game_id, reply.channel_id)).table
    if not table.options.coach:
        raise Refusal(_("This game has no coach."))
    require_turn(table, reply.user_id, version)
    game = for_rules(services.games, table.rules)
    values = game.strategy.values(table.state)
    if values is None:
        raise Refusal(STILL_SOLVING)
    await reply.tell(hint_screen(table, game, values, exact=game.strategy.exact(table.state)))
    services.publisher.hints.note(table, reply.interaction)
    services.publisher.hints.follow((await services.sessions.look(game_id)).table)  # it may have moved on meanwhile


def hint_screen(table: Table, game: GameKind, values: Mapping[Action, float], *, exact: bool) -> Screen:
    """List the best moves with their win chances. `exact` says whether those are solved or estimated."""
    best = sorted(values, key=values.__getitem__, reverse=True)[:MOVES_SHOWN]
    lines = [f"`{percentage(values[action], 1):>6}` {game.presenter.choice(table.state, action)}" for action in best]
    lines[0] = f"{lines[0]} ⭐"
    embed = discord.Embed(title=_title(table, game), description="\n".join(lines), colour=game.presenter.colour)
    if exact:
        embed.set_footer(text=_("Your exact chance to win, if everyone plays their best from here."))
    else:
        embed.set_footer(text=_("Your estimated chance to win, if everyone plays their best from here."))
    return Screen(embeds=[embed])


def _title(table: Table, game: GameKind) -> str:
    """Name the throw and the turn total that a hint is for, so that it is not mistaken for an earlier hint."""
    state = table.current
    throws = (event for event in table.headline if event.kind is Happened.SCORED and event.seat == state.seat)
    if (throw := next(throws, None)) is None:
        return _("💡 Before your first throw")
    # Translators: {throw} is such as "Snouter + Trotter", or a row of digits.
    after = _("💡 After {throw}", throw=game.presenter.name_throw(throw.outcome))
    # Translators: the points of this turn, in the title of a hint.
    return side_by_side(after, _("holding {points}", points=state.total) if state.total else "")


FEATURE = Feature(routes={Control.HINT: Route(hint, (number, number), anywhere=True)})
