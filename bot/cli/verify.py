"""Check a game's record: recompute every throw and score from its secret."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from bot import catalog
from bot.errors import Fatal
from bot.games.dice import fingerprint
from bot.games.rules import State
from bot.tables import record
from bot.ui.kit.text import distinct_players, plain_name

# Keyed by (the player timed out, the player went out).
_INCIDENTS = {(True, False): "timed out", (True, True): "timed out again and was put out", (False, True): "left"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the JSON file from a game's Record button")


def run(args: argparse.Namespace) -> int:
    try:
        with args.file.open("rb") as file:
            table, incidents = record.check(file.read(record.LARGEST + 1), catalog.RULES)
    except OSError as error:
        raise Fatal(f"Cannot read {args.file}: {error.strerror}.") from None
    except record.Malformed as error:
        raise Fatal(f"{args.file} is not a game record: {error}.") from None
    except record.Mismatch as error:
        raise Fatal(f"{args.file} does not match: {error}.") from None
    names = [plain_name(player) for player in distinct_players(table.seated)]
    scores = (f"{name} {score:,}" for name, score in zip(names, table.current.scores, strict=True))
    first = "the first player, " if table.format.draws_first_player else ""
    print(f"Verified: {first}every throw ({table.throws:,}) and every score follow from the secret.")
    print("That proves the throws and the arithmetic. It does not prove the decisions or the names.")
    print(f"Final scores: {', '.join(scores)}")
    print("Departures and timeouts, which are not proved either:" if incidents else "Nobody left or timed out.")
    for incident in incidents:
        print(f"  Move {incident.move}: {names[incident.seat]} {_INCIDENTS[incident.timed_out, incident.went_out]}.")
    print(_ending(table.current, names))
    print(f"Fingerprint: {fingerprint(table.setup.secret)}")
    print("Compare it with the one that the scorepad showed before the first roll.")
    return 0


def _ending(state: State, names: Sequence[str]) -> str:
    if state.winner is None:
        return "The game was stopped, with no result."
    if state.scores[state.winner] < state.target:
        return f"{names[state.winner]} won without reaching the target, because of who went out."
    return f"{names[state.winner]} won."
