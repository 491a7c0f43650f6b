"""The command line. `python -m bot` and `trotter` both start here."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from bot.errors import Fatal

COMMANDS = (
    "run", "demo", "advise", "verify", "doctor", "invite", "backup", "copy-db", "solve", "fit", "calibrate",
    "tournament", "puzzles", "benchmark",
)  # fmt: skip
INTERRUPTED = 130


def build_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="trotter", description="Pass the Pigs and Pigs and Chickens for Discord. With no command, runs the bot."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands:
        module = importlib.import_module(f"bot.cli.{name.replace('-', '_')}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = subparsers.add_parser(name, help=summary, description=summary)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["run"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit the terminal's encoding
    try:
        # Only the named command is imported, so each starts quickly.
        args = build_parser(words[:1] if words[0] in COMMANDS else COMMANDS).parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except Fatal as error:
        print(f"trotter: {error}", file=sys.stderr)  # noqa: T201
        return 1
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


if __name__ == "__main__":
    sys.exit(main())
