"""`/pigs party` and the two buttons that only a party has."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from bot.games.party import MAX_GUESTS, PARTY, Party
from bot.tables.formats.party import Attend, NothingToDo, Organise, Stay, TooLate
from bot.tables.options import DEFAULT_PACE, PACES
from bot.ui.handling.feature import Command, Feature, Option, Route, between, game_command
from bot.ui.handling.game_options import checked_options, command_options
from bot.ui.handling.opening import open_table
from bot.ui.handling.services import Services
from bot.ui.handling.submitting import submit_click
from bot.ui.kit.ids import number
from bot.ui.kit.reply import Reply
from bot.ui.presenters.game_kind import GameKind, GameKinds
from bot.ui.scorepad.party.own_score import own_score
from bot.ui.scorepad.party.parts import PartyControl
from bot.words import Message


async def open_party(services: Services, reply: Reply, pigs: GameKind, chosen: Mapping[str, int]) -> None:
    preferences, party = await services.store.servers.preferences(reply.guild_id), services.games[PARTY]
    target = chosen.get("target", preferences.options(pigs.rules).target)
    options = checked_options(preferences, party, {"target": target, "timer": chosen.get("pace", DEFAULT_PACE)})
    requests = [] if chosen.get("play", True) else [Organise(reply.user_id)]
    asked = [option for name, option in (("target", "target"), ("pace", "timer")) if name in chosen]
    await open_table(services, reply, party, options, preferences, requests, timer_chosen=True, asked=asked)


async def stay(services: Services, reply: Reply, game_id: int, turn: int) -> None:
    """Bank the round's total for the presser, and show them their own score."""
    reply.will_tell()
    news = ""
    try:
        await submit_click(services, reply, game_id, Stay(reply.user_id, turn))
    except TooLate as refusal:
        news = str(refusal)
        await _attend(services, reply, game_id)
    except NothingToDo:
        await _attend(services, reply, game_id)
    await _show_own_score(services, reply, game_id, news)


async def my_score(services: Services, reply: Reply, game_id: int) -> None:
    reply.will_tell()
    await _attend(services, reply, game_id)
    await _show_own_score(services, reply, game_id)


async def _attend(services: Services, reply: Reply, game_id: int) -> None:
    """Record that a guest is there, so that the party does not end as deserted."""
    with suppress(NothingToDo):
        await submit_click(services, reply, game_id, Attend(reply.user_id))


async def _show_own_score(services: Services, reply: Reply, game_id: int, news: str = "") -> None:
    table = (await services.sessions.look(game_id)).table  # it may have moved on since the press was stored
    await services.publisher.cards.show(table, reply, partial(own_score, reply.user_id), news=news)


def commands(games: GameKinds) -> Iterator[Command]:
    pace = Message(
        "Seconds between throws, {low} to {high} (usually {usual})", low=PACES[0], high=PACES[-1], usual=DEFAULT_PACE
    )
    options = {
        "target": command_options(games[PARTY])["target"],
        "pace": Option(between(PACES), pace),
        "play": Option(bool, Message("Choose False to host the party without playing")),
    }
    description = Message("Throw a party: up to {seats} people play at once, and one wins", seats=MAX_GUESTS)
    yield game_command(games[Party.variant_of], PARTY, description, open_party, options)


ROUTES: dict[str, Route] = {
    PartyControl.STAY: Route(stay, (number, number)),
    PartyControl.MY_SCORE: Route(my_score, (number,)),
}
FEATURE = Feature(commands, ROUTES)
