"""The Hint button of a coached game."""

from collections.abc import Mapping
from contextlib import suppress

import discord

from bot.games.rules import Action, Happened
from bot.games.versions import for_rules
from bot.tables.refusals import Refusal
from bot.tables.requests import require_turn
from bot.tables.table import Table
from bot.ui.handling.feature import Feature, Route
from bot.ui.handling.services import Services
from bot.ui.kit import discord_errors
from bot.ui.kit.ids import Control, number
from bot.ui.kit.reply import Reply
from bot.ui.kit.screen import Screen
from bot.ui.kit.text import side_by_side
from bot.ui.presenters.game_kind import STILL_SOLVING, GameKind
from bot.words import _, percentage

OPTIONS_SHOWN = 3


class LastHints:
    """A private message can be deleted only through the interaction that it answered, and only while that lasts."""

    def __init__(self) -> None:
        self._answered: dict[tuple[discord.Client, int | None, int], discord.Interaction] = {}  # the oldest first

    async def replace_with(self, interaction: discord.Interaction) -> None:
        """Deleting beats editing, which would show nothing to someone who has dismissed the old hint."""
        reader = interaction.client, interaction.channel_id, interaction.user.id
        self._drop_expired()
        last = self._answered.pop(reader, None)
        # The "original response" of a click that was deferred is the scorepad itself.
        if interaction.response.type is discord.InteractionResponseType.channel_message:
            self._answered[reader] = interaction
        if last and not last.is_expired():
            with suppress(*discord_errors.FAILURES):
                await last.delete_original_response()

    def _drop_expired(self) -> None:
        while (oldest := next(iter(self._answered), None)) and self._answered[oldest].is_expired():
            del self._answered[oldest]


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
    await reply.tell(hint_screen(table, game, values, exact=game.strategy.exact(table.state)))
    await _last_hints.replace_with(reply.interaction)


def hint_screen(table: Table, game: GameKind, values: Mapping[Action, float], *, exact: bool) -> Screen:
    best = sorted(values, key=values.__getitem__, reverse=True)[:OPTIONS_SHOWN]
    lines = [f"`{percentage(values[action], 1):>6}` {game.presenter.choice(table.state, action)}" for action in best]
    lines[0] = f"{lines[0]} ⭐"
    embed = discord.Embed(title=_occasion(table, game), description="\n".join(lines), colour=game.presenter.colour)
    if exact:
        embed.set_footer(text=_("Your exact chance to win, if everyone plays their best from here."))
    else:
        embed.set_footer(text=_("Your estimated chance to win, if everyone plays their best from here."))
    return Screen(embeds=[embed])


def _occasion(table: Table, game: GameKind) -> str:
    """Tells a hint from one for another decision."""
    state = table.current
    throws = (event for event in table.headline if event.kind is Happened.SCORED and event.seat == state.seat)
    if (throw := next(throws, None)) is None:
        return _("💡 Before your first throw")
    # Translators: {throw} is such as "Snouter + Trotter", or a row of digits.
    after = _("💡 After {throw}", throw=game.presenter.name_throw(throw.outcome))
    # Translators: the points of this turn, in the title of a hint.
    return side_by_side(after, _("holding {points}", points=state.total) if state.total else "")


FEATURE = Feature(routes={Control.HINT: Route(hint, (number, number), anywhere=True)})
