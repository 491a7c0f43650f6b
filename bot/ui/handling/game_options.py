"""Declares a game's options for commands, and checks the values given."""

from collections.abc import Mapping

from bot.tables.options import TIMERS, BadOption, Options
from bot.tables.preferences import Preferences
from bot.tables.refusals import Refusal
from bot.ui.handling.feature import Option, between
from bot.ui.presenters.game_kind import GameKind
from bot.words import Message


def checked_options(preferences: Preferences, game: GameKind, chosen: Mapping[str, int]) -> Options:
    """Return a game's options from those chosen and the server's defaults. Raises Refusal."""
    try:
        return preferences.options(game.rules, chosen)
    except BadOption as error:
        raise Refusal(*error.args) from None


def command_options(game: GameKind) -> dict[str, Option]:
    """Return the options that set a game's target, timer and house rules."""
    targets = game.rules.targets
    if isinstance(targets, range):
        target = Option(between(targets), Message("Points to win, {low} to {high}", low=targets[0], high=targets[-1]))
    else:
        target = Option(int, Message("Points to win"), {value: Message("{points}", points=value) for value in targets})
    timer = Option(
        between(TIMERS), Message("Seconds for each decision, {low} to {high}", low=TIMERS[0], high=TIMERS[-1])
    )
    return {"target": target, "timer": timer} | {r.key: Option(bool, r.description) for r in game.rules.house_rules}
