"""Applies the entries of a game's log to its table, in play and on replay alike."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

from bot.games.rules import MIN_SEATS, Action, Event, Happened, IllegalMove, Step
from bot.tables.entries import Cause, Entry, Op
from bot.tables.players import FORGOTTEN
from bot.tables.table import Invitation, Phase, Stopped, StopReason, Table, Tap

RECENT_TAPS = 4


_USUAL_REASONS = {Cause.TIMEOUT: StopReason.IDLE, Cause.SYSTEM: StopReason.UNREACHABLE}


def apply(table: Table, entry: Entry) -> Table:
    """Return the table after an entry. Raises IllegalMove if the entry cannot follow."""
    if entry.sequence != table.length:
        raise IllegalMove(f"entry {table.length} is missing")
    if entry.player is not None and not 0 <= entry.player < len(table.players):
        raise IllegalMove(f"there is no player {entry.player}")
    taps = table.taps
    if entry.cause is Cause.PLAYER:
        taps = (*taps[1 - RECENT_TAPS :], Tap(entry.player, table.version if table.state else None, entry.at))
    table = table._replace(length=table.length + 1, taps=taps)
    if entry.action == Op.FORGET:
        return _forget(table, entry)
    if not table.live:
        raise IllegalMove("the game is over")
    if entry.action == Op.STOP:
        reason = StopReason(entry.outcome or _USUAL_REASONS.get(entry.cause, StopReason.ASKED))
        phase = Phase.STOPPED if table.state else Phase.CLOSED
        return table._replace(phase=phase, version=table.length, stop=Stopped(entry.player, reason))
    if table.state:
        return table.format.apply(table, entry)
    return _noting_the_host(table, _in_lobby(table, entry), entry)


def replay(table: Table, entries: Iterable[Entry]) -> Table:
    """Return the table after all these entries."""
    return reduce(apply, entries, table)


def steps(table: Table, entries: Iterable[Entry]) -> Iterator[tuple[Step, Table]]:
    """Replay a game that is played in turns, yielding each change of its state with the table after it."""
    for entry in entries:
        before, table = table.state, apply(table, entry)
        if before is not None and table.current is not before:
            action = None if entry.action in (Op.PASS, Op.LEAVE) else Action.parse(entry.action)
            chosen = action is not None and entry.cause is not Cause.TIMEOUT
            yield Step(before, table.current, action, entry.outcome, chosen), table


def _forget(table: Table, entry: Entry) -> Table:
    """Take a person's name and id off the table, keeping their rating for the others' result."""
    players = tuple(FORGOTTEN if number == entry.player else player for number, player in enumerate(table.players))
    rating = ((entry.player, float(entry.outcome)),) if entry.outcome and entry.player is not None else ()
    after = table._replace(players=players, last_ratings=table.last_ratings + rating)
    if table.phase is Phase.LOBBY and entry.player == table.organiser:
        return _closed_if_deserted(_noting_the_host(table, after._replace(organiser=None), entry))
    return after


def _in_lobby(table: Table, entry: Entry) -> Table:
    """Apply an entry to a table whose game has not begun."""
    if entry.action == Op.START and len(table.seats) >= MIN_SEATS and entry.outcome in _seat_numbers_as_text(table):
        first = int(entry.outcome)
        state = table.rules.start(table.options.target, table.options.house, len(table.seats), first)
        news = (Event(Happened.WENT_FIRST, first),)
        return table._replace(
            phase=Phase.PLAYING, awaited=(), version=table.length, state=state, headline=news, recent=news
        )
    if entry.action == Op.TARGET and entry.outcome.isdecimal() and int(entry.outcome) in table.rules.targets:
        return table._replace(setup=replace(table.setup, options=replace(table.options, target=int(entry.outcome))))
    if entry.player is None:
        raise IllegalMove(f"{entry.action} is not allowed in this lobby")
    table = _change_seats(table, entry.player, entry)
    if table.players[entry.player].level:  # people come and go without making anyone's click stale
        table = table._replace(version=table.length)
    if table.invitation is Invitation.CHALLENGE and not table.awaited and len(table.people) == 1:
        return table._replace(phase=Phase.CLOSED, stop=Stopped(entry.player, StopReason.DECLINED))
    return _closed_if_deserted(table)


def _noting_the_host(before: Table, after: Table, entry: Entry) -> Table:
    """Record the time of a lobby's entry if the host made it, or if it changed who the host is."""
    host = after.host_number
    return after._replace(host_seen_at=entry.at) if host == entry.player or host != before.host_number else after


def _closed_if_deserted(lobby: Table) -> Table:
    return lobby if lobby.host or not lobby.format.needs_host else lobby._replace(phase=Phase.CLOSED)


def _change_seats(table: Table, player: int, entry: Entry) -> Table:
    """Apply a join, an invitation, a departure or a removal."""
    seated, awaited = player in table.seats, player in table.awaited
    still_awaited = tuple(number for number in table.awaited if number != player)
    if entry.action == Op.JOIN and not seated and len(table.seats) < table.format.most_seats:
        return table._replace(seats=(*table.seats, player), awaited=still_awaited)
    if entry.action == Op.INVITE and not (seated or awaited):
        return table._replace(awaited=(*table.awaited, player), invitation=Invitation(entry.outcome))
    if entry.action in (Op.LEAVE, Op.REMOVE) and (seated or awaited):
        barred = table.barred | {player} if entry.action == Op.REMOVE else table.barred
        seats = tuple(number for number in table.seats if number != player)
        return table._replace(seats=seats, awaited=still_awaited, barred=barred)
    if entry.action == Op.ORGANISE and seated:
        return table._replace(seats=tuple(number for number in table.seats if number != player), organiser=player)
    raise IllegalMove(f"{entry.action} is not allowed in this lobby")


def _seat_numbers_as_text(table: Table) -> list[str]:
    return [str(seat) for seat in range(len(table.seats))]
