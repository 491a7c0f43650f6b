"""Run the bot on Discord. This is the default."""

import argparse
import signal
import sys

from bot.config import load_settings
from bot.lifetime import run_until_signalled
from bot.logs import start_logging


def configure(parser: argparse.ArgumentParser) -> None:
    """Everything is set in the environment."""


def run(args: argparse.Namespace) -> int:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))  # the imports take a moment, and nothing is open yet
    settings = load_settings()
    start_logging(settings.log_level, settings.require_token())
    from bot.serving import serve

    run_until_signalled(serve(settings))
    return 0
