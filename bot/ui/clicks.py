"""Routing a click by its id. Nothing is registered per message, so any button works after any restart."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import discord

from bot.games.rules import Verb
from bot.storage.history import Direction
from bot.storage.periods import Period
from bot.storage.ranking import Sort
from bot.tables.levels import Level
from bot.tables.requests import Refusal
from bot.ui.handlers import aftermath, channel, housekeeping, opening, scorepad, standings
from bot.ui.ids import Control, number, page_number, split_id
from bot.ui.reply import Reply
from bot.ui.services import Services


class Route(NamedTuple):
    handler: Callable[..., Awaitable[None]]
    parsers: tuple[Callable[[str], object], ...]  # for the id's arguments, then for what a select chose
    throttled: bool = True  # moves are not: only the player in turn can make one


ROUTES = {
    Control.JOIN: Route(scorepad.join, (number,)),
    Control.LEAVE: Route(scorepad.leave, (number,)),
    Control.ADD: Route(scorepad.add_computer, (number, number)),
    Control.LEVEL: Route(scorepad.add_computer, (number, number, Level)),
    Control.REMOVE: Route(scorepad.remove_computer, (number, number)),
    Control.START: Route(scorepad.start, (number,)),
    Control.ROLL: Route(partial(scorepad.play, Verb.ROLL), (number, number), throttled=False),
    Control.STAY: Route(partial(scorepad.play, Verb.STAY), (number, number), throttled=False),
    Control.CONTINUE: Route(partial(scorepad.play, Verb.CONTINUE), (number, number), throttled=False),
    Control.KEEP: Route(scorepad.keep, (number, number, str), throttled=False),
    Control.HINT: Route(scorepad.hint, (number, number)),
    Control.REMATCH: Route(opening.rematch, (number,)),
    Control.REVIEW: Route(aftermath.review, (number,)),
    Control.RECORD: Route(aftermath.send_record, (number,)),
    Control.CONFIRM_LEAVE: Route(channel.confirm_leave, (number,)),
    Control.CONFIRM_STOP: Route(channel.confirm_stop, (number,)),
    Control.CONFIRM_FORGET: Route(housekeeping.confirm_forget, (number,)),
    Control.CANCEL: Route(channel.cancel, ()),
    Control.BOARD: Route(standings.leaderboard, (number, str, Period, Sort, page_number)),
    Control.HISTORY: Route(standings.history, (number, str, number, page_number, Direction, number)),
}


async def route_click(services: Services, interaction: discord.Interaction) -> None:
    async with Reply(interaction) as reply:
        data: Any = interaction.data
        try:
            control, words = split_id(data["custom_id"])
            route = ROUTES[control]
            arguments = [
                parse(word) for parse, word in zip(route.parsers, [*words, *data.get("values", ())], strict=True)
            ]
        except (ValueError, LookupError, TypeError):
            raise Refusal("I don't recognise that button. `/help` shows what I can do.") from None
        if route.throttled:
            services.admit(reply)
        await route.handler(services, reply, *arguments)
