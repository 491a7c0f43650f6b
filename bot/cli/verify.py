"""Check a game's record: recompute every throw and score from its secret."""

import argparse
from pathlib import Path

from bot import catalog
from bot.errors import Fatal
from bot.games.dice import fingerprint
from bot.tables import record
from bot.ui.kit.text import plain_name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the JSON file from a game's Record button")


def run(args: argparse.Namespace) -> int:
    try:
        with args.file.open("rb") as file:
            table = record.verify(file.read(record.LARGEST + 1), catalog.RULES)
    except OSError as error:
        raise Fatal(f"Cannot read {args.file}: {error.strerror}.") from None
    except record.Malformed as error:
        raise Fatal(f"{args.file} is not a game record: {error}.") from None
    except record.Mismatch as error:
        raise Fatal(f"{args.file} does not match: {error}.") from None
    winner, names = table.current.winner, [plain_name(player) for player in table.seated]
    scores = (f"{name} {score:,}" for name, score in zip(names, table.current.scores, strict=True))
    print(f"Verified: the first player, every throw ({table.throws:,}) and every score follow from the secret.")
    print(f"Final scores (names are not checked): {', '.join(scores)}")
    print("The game was stopped, with no result." if winner is None else f"{names[winner]} won.")
    print(f"Fingerprint: {fingerprint(table.setup.secret)}")
    print("Compare it with the one that the scorepad showed before the first roll.")
    return 0
