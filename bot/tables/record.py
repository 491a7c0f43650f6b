"""Writes a game's downloadable record, and checks one. docs/fair-dice.md specifies the format."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from bot.games.dice import SECRET_BYTES, fingerprint
from bot.games.rules import MIN_SEATS, Rules
from bot.games.versions import find_rules
from bot.tables.chance import first_seat
from bot.tables.entries import Cause, Entry, Op
from bot.tables.formats import format_of
from bot.tables.log import apply
from bot.tables.options import BadOption, Options
from bot.tables.players import Level, Player
from bot.tables.results import places
from bot.tables.table import Phase, Setup, Table

FORMAT, VERSION = "trotter-game", 1
LARGEST = 4 * 2**20  # bytes; eight careless players need about 1 MB to reach the highest target

T = TypeVar("T")
_LONGEST_QUOTE = 100  # characters; more than any true value has, but for a party's lists
_LONGEST_NAME = 64  # characters; Discord allows 32, and may count an emoji of several as one
_LONGEST_NUMBER = 20  # digits
_TOO_DEEP = "it is nested too deeply"
_TYPE_NAMES = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


class Malformed(ValueError):
    """The file is not a record that this version can read."""


class Mismatch(ValueError):
    """The dice or the rules contradict the record. The message says where."""


class Incident(NamedTuple):
    """A departure or a timeout, which can decide a game although the secret says nothing about it."""

    move: int  # counted from 1
    seat: int
    timed_out: bool
    went_out: bool


class Checked(NamedTuple):
    """A record that passed its check: the table at its end, and the moves that the dice cannot vouch for."""

    table: Table
    incidents: tuple[Incident, ...]  # departures and timeouts


def export(empty: Table, entries: Iterable[Entry]) -> bytes:
    """Return the record of a game that was played and has ended, as JSON. It holds the secret.

    `empty` is the table before its first entry.
    """
    table, first, moves = empty, None, []
    for entry in entries:
        before, table = table.state, apply(table, entry)
        if entry.action == Op.START:
            first = table.current.seat
        elif table.state is not before:
            seat = None if entry.player is None else table.seats.index(entry.player)
            move = {"seat": seat, "cause": entry.cause, "action": entry.action, "outcome": entry.outcome}
            moves.append(move | _scores_and_total(table, seat))
    if table.live or first is None:
        raise ValueError("only a game that has been played has a record")
    record = {
        "format": FORMAT,
        "version": VERSION,
        "id": str(table.id),
        "game": table.rules.key,
        "rules_version": table.rules.version,
        "options": table.options.written_out(table.rules),
        "fingerprint": fingerprint(table.setup.secret),
        "secret": table.setup.secret.hex(),
        "players": [{"name": player.name, "computer": player.level} for player in table.seated],
        "first": first if table.format.draws_first_player else None,
        "result": _result(table),
    }
    # One move to a line, for people who read it or compare it.
    lines = [f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in record.items()]
    lines.append('  "moves": [\n' + ",\n".join(f"    {json.dumps(move)}" for move in moves) + "\n  ]")
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def verify(raw: bytes, games: Mapping[str, Rules[Any]]) -> Table:
    """Check every throw and score of a record, and return the table at its end. Raises Malformed or Mismatch."""
    return check(raw, games).table


def check(raw: bytes, games: Mapping[str, Rules[Any]]) -> Checked:
    """Check a record as `verify` does, and also list its departures and timeouts."""
    record = _parse(raw)
    table, moves = _seat_players(record, games), _field(record, "moves", list)
    if fingerprint(table.setup.secret) != _field(record, "fingerprint", str):
        raise Mismatch("the secret does not have the record's fingerprint")
    if table.format.admits_latecomers:
        table = _without_latecomers(table, moves)
    first = 0
    if table.format.draws_first_player:
        first = first_seat(table)
        _expect("the first seat", _field(record, "first", int), first)
    table = apply(table, Entry(0, first, Cause.PLAYER, Op.START, str(first), 0))
    for number, move in enumerate(moves, 1):
        try:
            table = _check_move(table, move)
        except (Malformed, Mismatch) as error:
            raise type(error)(f"move {number}: {error}") from None
    table = table._replace(phase=Phase.STOPPED) if table.live else table
    _expect_fields("the result's", _field(record, "result", dict), _result(table))
    incidents = (
        Incident(number, move["seat"], move["cause"] == Cause.TIMEOUT, move["action"] == Op.LEAVE)
        for number, move in enumerate(moves, 1)
    )
    return Checked(table, tuple(incident for incident in incidents if incident.timed_out or incident.went_out))


def _scores_and_total(table: Table, seat: int | None) -> dict[str, object]:
    state = table.current
    if seat is not None and not table.format.takes_turns:  # a hundred scores at each Stay would swamp the record
        return {"score": state.scores[seat], "total": state.total}
    return {"scores": list(state.scores), "total": state.total}


def _result(table: Table) -> dict[str, object]:
    state = table.current
    ranked = None if state.winner is None else list(places(state))
    return {"ending": table.phase.value, "scores": list(state.scores), "winner": state.winner, "places": ranked}


def _parse(raw: bytes) -> object:
    if len(raw) > LARGEST:
        raise Malformed(f"it is over {LARGEST // 2**20} MB, which no game comes near")
    try:
        record = json.loads(raw, object_pairs_hook=_without_repeats, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        raise Malformed(f"it is not JSON (line {error.lineno}, column {error.colno})") from None
    except UnicodeDecodeError:
        raise Malformed("it is not text") from None
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise Malformed(f'it does not say "format": "{FORMAT}"')
    if _field(record, "version", int) != VERSION:
        raise Malformed(f"its version is not {VERSION}; a newer Trotter may read it")
    return record


def _without_repeats(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object, refusing a repeated field, which could show a reader one value and us another."""
    fields = {}
    for name, value in pairs:
        if name in fields:
            raise Malformed(f"it gives {_quoted(name)} twice")
        fields[name] = value
    return fields


def _whole_number(digits: str) -> int:
    if len(digits) > _LONGEST_NUMBER:
        raise Malformed("it holds a number that is too long")
    return int(digits)


def _seat_players(record: object, games: Mapping[str, Rules[Any]]) -> Table:
    """Build the table that a record begins from."""
    rules = find_rules(games, _field(record, "game", str), _field(record, "rules_version", int))
    if rules is None:
        raise Malformed("its game or rules_version is unknown; a newer Trotter may read it")
    secret, players = _field(record, "secret", str), _field(record, "players", list)
    if not re.fullmatch(f"[0-9a-f]{{{2 * SECRET_BYTES}}}", secret):
        raise Malformed(f"its secret is not {2 * SECRET_BYTES} hexadecimal digits")
    options = _options(rules, _field(record, "options", dict))
    table = Table(Setup(0, 0, 0, rules, format_of(rules), options, bytes.fromhex(secret), timer_chosen=True))
    if not MIN_SEATS <= len(players) <= table.format.most_seats:
        raise Malformed(f"it does not have {MIN_SEATS} to {table.format.most_seats} players")
    seated = tuple(Player(None, _name(player), _level(player.get("computer"))) for player in players)
    return table._replace(players=seated, seats=tuple(range(len(seated))))


def _without_latecomers(table: Table, moves: Iterable[object]) -> Table:
    """Unseat the people who joined after the start, who have the last seats."""
    at_start = len(table.seats) - sum(isinstance(move, dict) and move.get("action") == Op.JOIN for move in moves)
    if at_start < MIN_SEATS:
        raise Mismatch(f"a party cannot begin with fewer than {MIN_SEATS} of its players")
    if any(player.level for player in table.players):
        raise Mismatch("computers do not play at parties")
    return table._replace(seats=table.seats[:at_start])


def _options(rules: Rules[Any], values: Mapping[str, object]) -> Options:
    if unknown := Options.unknown_house_rules(rules, values):
        raise Malformed(f"its house rule {_quoted(unknown[0])} is unknown; a newer Trotter may read it")
    try:
        return Options.read(rules, values, format_of(rules).timers)
    except BadOption as error:
        raise Malformed(
            f'its option "{error.option}" is missing or has a value that this game does not offer'
        ) from None


def _name(player: object) -> str:
    if len(name := _field(player, "name", str)) > _LONGEST_NAME:
        raise Malformed("a player's name is longer than Discord allows")
    return name


def _level(value: object) -> Level | None:
    if value not in (None, *Level):
        raise Malformed("a computer's level is unknown")
    return Level(str(value)) if value else None


def _check_move(table: Table, move: Any) -> Table:
    """Check one move of a record, and return the table after it."""
    by_nobody = not table.format.takes_turns and isinstance(move, dict) and move.get("seat") is None
    seat, cause = None if by_nobody else _field(move, "seat", int), _field(move, "cause", str)
    action, outcome = _field(move, "action", str), _field(move, "outcome", str)
    if cause not in tuple(Cause):
        raise Malformed(f"its cause {_quoted(cause)} is unknown")
    if not table.live:
        raise Mismatch("the game was already over")
    if table.format.admits_latecomers and action == Op.JOIN:
        _expect("the seat", seat, len(table.seats))
    elif seat is not None and seat not in table.current.playing:
        raise Mismatch(f"seat {seat} is not in the game")
    if table.format.takes_turns and (action, cause) != (Op.LEAVE, Cause.PLAYER):
        _expect("the seat", seat, table.current.seat)
    if action not in table.format.allowed_actions(table, seat, Cause(cause)):
        raise Mismatch(f'{_quoted(action)} with the cause "{cause}" is not allowed here')
    _expect("the throw", outcome, table.format.outcome(table, action))
    table = apply(table, Entry(table.length, seat, Cause(cause), action, outcome, 0))
    _expect_fields("the", move, _scores_and_total(table, seat))
    return table


def _field(holder: object, name: str, kind: type[T]) -> T:
    """Return a field of a JSON object. Raises Malformed unless it has exactly this type."""
    value = holder.get(name) if isinstance(holder, dict) else None
    if type(value) is not kind:
        raise Malformed(f'"{name}" is missing or is not {_TYPE_NAMES[kind]}')
    return value


def _expect_fields(whose: str, stated: Mapping[str, object], computed: Mapping[str, object]) -> None:
    for name, value in computed.items():
        if name not in stated:
            raise Malformed(f'"{name}" is missing')
        _expect(f"{whose} {name}", stated[name], value)


def _expect(what: str, stated: object, computed: object) -> None:
    """Raise Mismatch unless the record states what was computed."""
    # Compared as JSON, because to Python false and 0.0 equal 0.
    if _as_json(stated) == _as_json(computed):
        return
    if _quoted(stated) == _quoted(computed):  # they differ past what is quoted
        if isinstance(stated, list) and isinstance(computed, list):
            for seat, (one, other) in enumerate(zip(stated, computed, strict=False)):
                _expect(f"seat {seat} in {what}", one, other)
        raise Mismatch(f"the record gives {what} with a wrong ending")
    raise Mismatch(f"the record gives {what} as {_quoted(stated)}, but it should be {_quoted(computed)}")


def _as_json(value: object) -> str:
    try:
        return json.dumps(value)
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None


def _quoted(value: object) -> str:
    """Quote a value briefly and without control codes, so that a record cannot fake a verdict on the terminal.."""
    text = _as_json(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
