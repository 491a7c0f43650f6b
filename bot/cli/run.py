"""Run the bot on Discord. This is the default."""

import argparse
import logging
import os
import signal
from dataclasses import replace

from bot import __version__
from bot.cli.ask_token import ask_for_token, is_interactive
from bot.runtime.config import load_settings
from bot.runtime.lifetime import SIGNALS, run_until_signalled
from bot.runtime.logs import start_logging
from bot.runtime.tuning import new_event_loop

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add no arguments, since the settings come from the environment."""


def run(args: argparse.Namespace) -> int:
    settings = load_settings()
    if not settings.token and is_interactive():  # before the handlers below, which would leave the echo off
        settings = replace(settings, token=ask_for_token())
    for number in SIGNALS:
        # The imports take a moment and can swallow a SystemExit. Nothing is open yet.
        signal.signal(number, lambda *_: os._exit(0))
    start_logging(settings.log_level, settings.require_token())
    log.info("Starting Trotter %s", __version__)
    from bot.serving import serve

    run_until_signalled(serve(settings), new_event_loop)
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)  # Python drops its handlers as it exits, and a late signal would kill it
    return 0
