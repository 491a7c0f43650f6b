"""Parses the command line and runs a command. `python -m bot` and `trotter` both start here."""

import argparse
import importlib
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence

from bot import __version__
from bot.errors import Fatal

GROUPS = {
    "running and hosting": ("run", "demo", "doctor", "invite", "backup", "restore", "copy-db", "benchmark"),
    "studying the games": ("advise", "verify", "tournament", "puzzles", "calibrate", "solve", "fit"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)
INTERRUPTED = 130


def build_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    """Build the argument parser for these commands, importing the module of each."""
    parser = argparse.ArgumentParser(
        prog="trotter",
        description="Pass the Pigs and Pigs and Chickens for Discord.\nWith no command, runs the bot.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Trotter {__version__}")
    subparsers = parser.add_subparsers(
        metavar="COMMAND", required=True, help="one of those below; each has its own --help"
    )
    summaries = {}
    for name in commands:
        module = importlib.import_module(f"bot.cli.{name.replace('-', '_')}")
        summaries[name] = (module.__doc__ or "").partition("\n")[0]
        command = subparsers.add_parser(name, description=summaries[name])
        module.configure(command)
        command.set_defaults(run=module.run)
    # argparse cannot group subcommands, so each group lists its own in its description.
    for title, names in GROUPS.items():
        parser.add_argument_group(title, _two_columns({name: summaries[name] for name in names if name in summaries}))
    return parser


def _two_columns(summaries: Mapping[str, str]) -> str:
    """Lay out commands beside their summaries, wrapped to the terminal's width."""
    indent = max(map(len, COMMANDS)) + 2
    width = max(shutil.get_terminal_size().columns - 4, 2 * indent)
    return "\n".join(
        textwrap.fill(name.ljust(indent) + summary, width, subsequent_indent=" " * indent)
        for name, summary in summaries.items()
    )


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
    except BrokenPipeError:  # the reader closed the pipe, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


if __name__ == "__main__":
    sys.exit(main())
