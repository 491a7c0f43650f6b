"""Simulated members, who join parties and tournaments, accept challenges, and play at a person's pace."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from string import ascii_uppercase
from typing import NamedTuple

from simcord import MemberActor

from bot.demo.simulation import Demo, NotDone
from bot.games.party import PartyState
from bot.games.versions import for_rules
from bot.runtime.background import Background
from bot.tables.players import Level
from bot.tables.refusals import Refusal
from bot.tables.table import Phase, Table
from bot.tables.tournament import MOST_ENTRANTS
from bot.ui.features.tournament.controls import TournamentControl
from bot.ui.kit.ids import PREFIX, Control, split_id
from bot.ui.scorepad.party.parts import PartyControl

NAMES = (
    *("Eli", "Fay", "Gus", "Hana", "Ivo", "Juno", "Kit", "Lena", "Milo", "Nia", "Omar"),
    *("Pia", "Quin", "Rosa", "Sam", "Tess", "Uma", "Vic", "Wren", "Xavi", "Yara", "Zed"),
)
JOIN_SECONDS, MOVE_SECONDS = (1.0, 6.0), (0.8, 2.2)  # the least and the most that a guest takes
NERVE = (8, 40)  # at a party, each guest stays at a total between these
LOOK_SECONDS = 0.1
_SITTING_DOWN = (Control.JOIN, Control.ACCEPT)
_MOVES = (Control.ROLL, Control.STAY, Control.CONTINUE)


class Press(NamedTuple):
    guest: MemberActor
    custom_id: str


@asynccontextmanager
async def hosting_guests(demo: Demo, count: int, haste: float = 1) -> AsyncIterator[list[MemberActor]]:
    """Add guests to the server, who play until the block ends. With a `haste` of 10, they are ten times as quick."""
    guests = [demo.add_member(_name(number)) for number in range(count)]
    background = Background()
    background.spawn("the guests", _Crowd(demo, guests, haste).play)
    try:
        yield guests
    finally:
        await background.close()


def _name(number: int) -> str:
    lap, place = divmod(number, len(NAMES))
    return f"{NAMES[place]} {ascii_uppercase[lap]}" if lap else NAMES[place]


class _Crowd:
    """Watches the server's buttons, and presses each for any guest who wants to, once and after a pause."""

    def __init__(self, demo: Demo, guests: list[MemberActor], haste: float) -> None:
        self._demo, self._guests, self._haste = demo, guests, haste
        self._due: dict[Press, float] = {}
        self._done: set[Press] = set()

    async def play(self) -> None:
        revision = None
        wanted: dict[Press, int] = {}
        async with asyncio.TaskGroup() as presses:
            while True:
                await asyncio.sleep(LOOK_SECONDS / self._haste)
                if revision != self._demo.revision:
                    revision = self._demo.revision
                    wanted = await self._look()
                    self._due = {press: self._due.get(press) or self._soon(press) for press in wanted}
                for press in [press for press, due in self._due.items() if due <= time.monotonic()]:
                    del self._due[press]
                    self._done.add(press)
                    presses.create_task(self._press(press, wanted[press]))

    def _soon(self, press: Press) -> float:
        is_move = split_id(press.custom_id)[0] in (*_MOVES, PartyControl.STAY)
        return time.monotonic() + random.uniform(*MOVE_SECONDS if is_move else JOIN_SECONDS) / self._haste

    async def _press(self, press: Press, message_id: int) -> None:
        try:
            await self._demo.press(press.guest, message_id, press.custom_id)
        except NotDone:  # most likely the message has just moved down, so look for the button again
            self._done.discard(press)

    async def _look(self) -> dict[Press, int]:
        """Return the presses that guests want to make now, each with the id of its message."""
        wanted: dict[Press, int] = {}
        for message in [each for channel_id in self._demo.channels() for each in self._demo.messages(channel_id)]:
            controls = [each for row in message.components for each in row["components"] if not each.get("disabled")]
            ids = [each["custom_id"] for each in controls if each.get("custom_id", "").startswith(PREFIX)]
            with suppress(Refusal):  # its game has gone
                presses = await self._presses_among({split_id(custom_id)[0]: custom_id for custom_id in ids})
                wanted |= {press: message.id for press in presses if press not in self._done}
        return wanted

    async def _presses_among(self, buttons: dict[str, str]) -> list[Press]:
        """Return the presses that guests want to make on one message, given its buttons' ids by their controls."""
        if TournamentControl.JOIN in buttons:
            return [
                Press(guest, buttons[TournamentControl.JOIN]) for guest in self._guests[: MOST_ENTRANTS - 1]
            ]  # one place is yours
        for control in (*_SITTING_DOWN, *_MOVES, PartyControl.STAY):
            if control in buttons:
                game_id = int(split_id(buttons[control])[1][0])
                table = (await self._demo.services.sessions.look(game_id)).table
                return [Press(g, buttons[c]) for g in self._guests for c in self._choices(g, table) if c in buttons]
        return []

    def _choices(self, guest: MemberActor, table: Table) -> Iterator[str]:
        """Yield the controls that a guest would press at a table, if it offered them."""
        seat = table.seat_of(guest.id)
        if seat is None:
            if table.expects(guest.id) or table.format.admits_latecomers:
                yield from _SITTING_DOWN
        elif isinstance(table.state, PartyState):
            if _would_stay(table.state, seat, random.Random(guest.id + table.id + table.turn).randint(*NERVE)):
                yield PartyControl.STAY
        elif table.phase is Phase.PLAYING and table.current.seat == seat:
            verb = for_rules(self._demo.services.games, table.rules).strategy.choose(table.current, Level.STEADY).verb
            offered = [action.verb for action in table.actions if action.keep in (table.keep, "")]
            yield verb if verb in offered else offered[0]


def _would_stay(state: PartyState, seat: int, nerve: int) -> bool:
    return state.may_stay(seat) and state.total >= min(nerve, state.target - state.scores[seat])
