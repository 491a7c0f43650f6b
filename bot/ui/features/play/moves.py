"""Handles clicks on a lobby or a running game."""

from functools import partial

from bot.games.rules import Verb
from bot.tables.players import DEFAULT_LEVEL, FORGOTTEN, Level
from bot.tables.refusals import Unconfirmed
from bot.tables.requests import Pick, Play, Request, Start
from bot.tables.seating import AddComputer, AnswerChallenge, Join, Leave, RemoveComputer, RemovePerson, SetTarget
from bot.ui.features.play import arrivals, channel, latecomers
from bot.ui.handling.services import Services
from bot.ui.handling.submitting import submit_click
from bot.ui.kit.ids import number
from bot.ui.kit.reply import Reply
from bot.ui.scorepad.lobby import Change


def table_change(text: str) -> tuple[Change, Level | int]:
    """Parse a line of the lobby's menu. Raises ValueError."""
    word, subject = text.split(":")
    return Change(word), Level(subject) if word == Change.ADD else number(subject)


async def join(services: Services, reply: Reply, game_id: int) -> None:
    # Wait for nothing if that can be helped, or the same person's Leave would overtake their Join.
    shown = services.publisher.table_in(reply.channel_id)
    if shown is None or shown.id != game_id or FORGOTTEN in shown.players:
        await services.retention.require_may_join(game_id, reply.user_id)
    ping = partial(arrivals.ping_those_waiting, services, reply)
    update = await submit_click(services, reply, game_id, Join(reply.person), then=ping)
    await latecomers.welcome(services, reply, update.table)


async def answer_challenge(services: Services, reply: Reply, game_id: int, *, accept: bool) -> None:
    ping = partial(arrivals.ping_those_waiting, services, reply)
    await submit_click(services, reply, game_id, AnswerChallenge(reply.person, accept), then=ping)


async def leave(services: Services, reply: Reply, game_id: int) -> None:
    try:
        await submit_click(services, reply, game_id, Leave(reply.user_id))
    except Unconfirmed:  # the game has begun since this lobby was drawn
        await channel.give_up(services, reply, game_id)


async def add_computer(
    services: Services, reply: Reply, game_id: int, version: int, level: Level = DEFAULT_LEVEL
) -> None:
    await submit_click(services, reply, game_id, AddComputer(reply.user_id, level, version))


async def remove_computer(services: Services, reply: Reply, game_id: int, player: int) -> None:
    await submit_click(services, reply, game_id, RemoveComputer(reply.user_id, player))


async def change_table(
    services: Services, reply: Reply, game_id: int, version: int, chosen: tuple[Change, Level | int]
) -> None:
    change, subject = chosen
    request: Request
    if isinstance(subject, Level):
        request = AddComputer(reply.user_id, subject, version)
    elif change is Change.TARGET:
        request = SetTarget(reply.user_id, subject)
    else:
        players = (await services.sessions.look(game_id, reply.channel_id)).table.players
        computer = subject < len(players) and players[subject].level
        request = (RemoveComputer if computer else RemovePerson)(reply.user_id, subject)
    await submit_click(services, reply, game_id, request)


async def start(services: Services, reply: Reply, game_id: int) -> None:
    request = Start(reply.user_id, moderator=reply.may("manage_messages"), now=services.now())
    await submit_click(services, reply, game_id, request)


async def play(verb: Verb, services: Services, reply: Reply, game_id: int, version: int, dice: str = "") -> None:
    await submit_click(services, reply, game_id, Play(reply.user_id, version, verb, dice), version)


async def keep(services: Services, reply: Reply, game_id: int, version: int, dice: str) -> None:
    await submit_click(services, reply, game_id, Pick(reply.user_id, version, dice), version)


async def carry_on(services: Services, reply: Reply, game_id: int) -> None:
    """Redraw a DM game through this click, whose token can edit the message for 15 minutes."""
    with services.publisher.answer_coming(game_id):
        await services.publisher.answer_click(await services.sessions.look(game_id, reply.channel_id), reply)
