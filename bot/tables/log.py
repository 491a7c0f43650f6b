"""The log is the game: its entries, and the one function that applies them, in play and on replay."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

from bot.games.party import Party, PartyState
from bot.games.rules import MIN_SEATS, ROLL, STAY, Action, Event, Events, Happened, IllegalMove, State, Step
from bot.tables.entries import Cause, Entry, Op
from bot.tables.table import FORGOTTEN, Invitation, Phase, Stopped, StopReason, Table, Tap

RECENT_EVENTS = 4
RECENT_TAPS = 4
_NOT_WORTH_RETELLING = (Happened.SCORED, Happened.WON)


_USUAL_REASONS = {Cause.TIMEOUT: StopReason.IDLE, Cause.SYSTEM: StopReason.UNREACHABLE}


def apply(table: Table, entry: Entry) -> Table:
    """The table after an entry. Raises IllegalMove if the entry cannot follow."""
    if entry.sequence != table.length:
        raise IllegalMove(f"entry {table.length} is missing")
    if entry.player is not None and not 0 <= entry.player < len(table.players):
        raise IllegalMove(f"there is no player {entry.player}")
    taps = table.taps
    if entry.cause is Cause.PLAYER:
        taps = (*taps[1 - RECENT_TAPS :], Tap(entry.player, table.version if table.state else None, entry.at))
    table = table._replace(length=table.length + 1, taps=taps)
    if entry.action == Op.FORGET:
        return _forgetting(table, entry)
    if not table.live:
        raise IllegalMove("the game is over")
    if entry.action == Op.STOP:
        reason = StopReason(entry.outcome or _USUAL_REASONS.get(entry.cause, StopReason.ASKED))
        phase = Phase.STOPPED if table.state else Phase.CLOSED
        return table._replace(phase=phase, version=table.length, stop=Stopped(entry.player, reason))
    if isinstance(rules := table.setup.rules, Party) and table.state:
        return _at_party(table, rules, entry)
    return _in_game(table, entry) if table.state else _in_lobby(table, entry)


def replay(table: Table, entries: Iterable[Entry]) -> Table:
    return reduce(apply, entries, table)


def steps(table: Table, entries: Iterable[Entry]) -> Iterator[tuple[Step, Table]]:
    """Each change of the state of a game that is played in turns, with the table after it."""
    for entry in entries:
        before, table = table.state, apply(table, entry)
        if before is not None and table.current is not before:
            action = None if entry.action in (Op.PASS, Op.LEAVE) else Action.parse(entry.action)
            chosen = action is not None and entry.cause is not Cause.TIMEOUT
            yield Step(before, table.current, action, entry.outcome, chosen), table


def _forgetting(table: Table, entry: Entry) -> Table:
    players = tuple(FORGOTTEN if number == entry.player else player for number, player in enumerate(table.players))
    rating = ((entry.player, float(entry.outcome)),) if entry.outcome and entry.player is not None else ()
    return table._replace(players=players, last_ratings=table.last_ratings + rating)


def _in_lobby(table: Table, entry: Entry) -> Table:
    if entry.action == Op.START and len(table.seats) >= MIN_SEATS and entry.outcome in _seat_numbers_as_text(table):
        first = int(entry.outcome)
        state = table.rules.start(table.options.target, table.options.house, len(table.seats), first)
        return _with_state(table._replace(phase=Phase.PLAYING, awaited=()), state, (Event(Happened.WENT_FIRST, first),))
    if entry.action == Op.TARGET and entry.outcome.isdecimal() and int(entry.outcome) in table.rules.targets:
        return table._replace(setup=replace(table.setup, options=replace(table.options, target=int(entry.outcome))))
    if entry.player is None:
        raise IllegalMove(f"{entry.action} is not allowed in this lobby")
    table = _reseated(table, entry.player, entry)
    if table.players[entry.player].level:  # people come and go without making anyone's click stale
        table = table._replace(version=table.length)
    if table.invitation is Invitation.CHALLENGE and not table.awaited and len(table.people) == 1:
        return table._replace(phase=Phase.CLOSED, stop=Stopped(entry.player, StopReason.DECLINED))
    return table if table.people else table._replace(phase=Phase.CLOSED)


def _reseated(table: Table, player: int, entry: Entry) -> Table:
    seated, awaited = player in table.seats, player in table.awaited
    still_awaited = tuple(number for number in table.awaited if number != player)
    if entry.action == Op.JOIN and not seated and len(table.seats) < table.most_seats:
        return table._replace(seats=(*table.seats, player), awaited=still_awaited)
    if entry.action == Op.INVITE and not (seated or awaited):
        return table._replace(awaited=(*table.awaited, player), invitation=Invitation(entry.outcome))
    if entry.action in (Op.LEAVE, Op.REMOVE) and (seated or awaited):
        barred = table.barred | {player} if entry.action == Op.REMOVE and seated else table.barred
        seats = tuple(number for number in table.seats if number != player)
        return table._replace(seats=seats, awaited=still_awaited, barred=barred)
    raise IllegalMove(f"{entry.action} is not allowed in this lobby")


def _seat_numbers_as_text(table: Table) -> list[str]:
    return [str(seat) for seat in range(len(table.seats))]


def _in_game(table: Table, entry: Entry) -> Table:
    state, timed_out = table.current, entry.cause is Cause.TIMEOUT
    if entry.action == Op.LEAVE and entry.player in [table.seats[seat] for seat in state.playing]:
        seat = table.seats.index(entry.player)
        event = Event(Happened.REMOVED if timed_out else Happened.LEFT, seat)
        return _with_state(table, table.rules.remove(state, seat), (event,), same_decision=seat != state.seat)
    if entry.player != table.seats[state.seat]:
        raise IllegalMove("it is not that player's turn")
    if entry.action == Op.PICK:
        if not entry.outcome or all(action.keep != entry.outcome for action in table.actions):
            raise IllegalMove(f"{entry.outcome!r} cannot be kept")
        return table._replace(picked=entry.outcome, picks=table.picks + 1)

    warned = table.warned | {state.seat} if timed_out else table.warned - {state.seat}
    if entry.action == Op.PASS:
        return _with_state(
            table._replace(warned=warned), table.rules.skip(state), (Event(Happened.TIMED_OUT, state.seat),)
        )
    action = Action.parse(entry.action)
    after, events = table.rules.apply(state, action, entry.outcome)
    if timed_out:
        events = tuple(e._replace(kind=Happened.TIMED_OUT) if e.kind is Happened.BANKED else e for e in events)
    threw = table.threw | {state.seat} if action.throws else table.threw
    return _with_state(table._replace(warned=warned, threw=threw, throws=table.throws + action.throws), after, events)


def _at_party(table: Table, rules: Party, entry: Entry) -> Table:
    """The version changes with each throw and each round, and so the clock runs on through everything else."""
    before = table.party_state
    if entry.player is None and entry.action == ROLL.token:
        state, _ = rules.apply(before, ROLL, entry.outcome)
        threw = table.threw.union(before.round.still_in)
        table = table._replace(throws=table.throws + before.throws_due, threw=threw, version=table.length)
    elif entry.player is not None and entry.player not in table.seats and entry.action == Op.JOIN:
        state, table = rules.join(before), table._replace(seats=(*table.seats, entry.player))
    else:
        state = _guests_move(table, rules, entry)
    version = table.length if state.over or state.turn != before.turn else table.version
    if state.deserted:
        return table._replace(state=state, version=version, phase=Phase.STOPPED, stop=Stopped(None, StopReason.IDLE))
    return table._replace(state=state, version=version, phase=Phase.FINISHED if state.over else Phase.PLAYING)


def _guests_move(table: Table, rules: Party, entry: Entry) -> PartyState:
    state = table.party_state
    if entry.player not in table.seats or (seat := table.seats.index(entry.player)) in state.out:
        raise IllegalMove("that player is not at the party")
    if entry.action == STAY.token:
        return rules.stay(state, seat)
    if entry.action == Op.LEAVE:
        return rules.remove(state, seat)
    if entry.action == Op.ATTEND and not state.pressed:
        return rules.attend(state)
    raise IllegalMove(f"{entry.action} is not allowed now")


def _with_state(table: Table, state: State, events: Events, *, same_decision: bool = False) -> Table:
    if state.winner is None and state.out and all(table.player_at(seat).level for seat in state.playing):
        # Computers never play on alone: the one in the lead takes the game.
        state = replace(state, winner=max(state.playing, key=state.scores.__getitem__), total=0)
    recent = (*table.recent, *(event for event in events if event.kind not in _NOT_WORTH_RETELLING))[-RECENT_EVENTS:]
    if same_decision and state.winner is None:
        turn_start = table.turn_start and replace(table.turn_start, out=state.out)
        return table._replace(state=state, turn_start=turn_start, recent=recent)
    same_turn = table.state is not None and table.state.turn == state.turn
    return table._replace(
        phase=Phase.PLAYING if state.winner is None else Phase.FINISHED,
        version=table.length,
        state=state,
        turn_start=table.turn_start if same_turn else state,
        picked="",
        picks=0,
        headline=events,
        recent=recent,
    )
