"""Play the real bot in a browser, with no token and no Discord."""

import argparse
import asyncio
import importlib.util

from bot.errors import Fatal
from bot.games.party import MAX_GUESTS
from bot.runtime.config import Settings, parse_settings, read_environment
from bot.runtime.lifetime import run_until_signalled
from bot.runtime.logs import start_logging

_USED = ("LOG_LEVEL", "COMPUTER_DELAY", "CACHE_DIR")
DEFAULT_GUESTS = 12
MOST_GUESTS = MAX_GUESTS - 1  # so that a party has room for you


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="the port on 127.0.0.1 (default: any free one)")
    parser.add_argument(
        "--guests",
        type=int,
        default=DEFAULT_GUESTS,
        metavar="N",
        help=f"simulated members who join parties and tournaments, 0 to {MOST_GUESTS} (default: {DEFAULT_GUESTS})",
    )


def run(args: argparse.Namespace) -> int:
    if not importlib.util.find_spec("simcord"):
        raise Fatal('The demo needs its extra. In Trotter\'s folder, run: python -m pip install ".[demo]"')
    if args.port is not None and not 0 < args.port < 2**16:
        raise Fatal("--port must be from 1 to 65535.")
    if not 0 <= args.guests <= MOST_GUESTS:
        raise Fatal(f"--guests must be from 0 to {MOST_GUESTS}.")
    values = {name: value for name, value in read_environment().items() if name in _USED}
    settings = parse_settings({"LOG_LEVEL": "WARNING"} | values)
    start_logging(settings.log_level)
    run_until_signalled(_serve(settings, args.port, args.guests))
    return 0


async def _serve(settings: Settings, port: int | None, guests: int) -> None:
    from bot.demo import PEOPLE, open_demo
    from bot.demo.guests import hosting_guests
    from bot.demo.web import serve_page
    from bot.demo.welcome import welcoming

    async with (
        open_demo(settings) as demo,
        hosting_guests(demo, guests),
        welcoming(demo, guests),
        serve_page(demo, port) as address,
    ):
        print(
            f"Open this address in a browser:\n\n    {address}\n\n"
            "Press a game to play a computer, or type a command such as /pigs start or /help.\n"
            f'To play as {", ".join(PEOPLE[1:])} too, use "Viewing as" or more tabs.\n'
            "Nothing is kept. Press Ctrl-C to stop.",
            flush=True,
        )
        await asyncio.Event().wait()
