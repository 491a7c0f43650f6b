"""A game's options, as commands take them."""

from collections.abc import Mapping

from bot.tables.preferences import Preferences
from bot.tables.requests import Refusal
from bot.tables.table import TIMERS, Options
from bot.ui.feature import Option, between
from bot.ui.game_kind import GameKind


def checked_options(preferences: Preferences, game: GameKind, chosen: Mapping[str, int]) -> Options:
    try:
        return preferences.options(game.rules, chosen)
    except ValueError as error:
        raise Refusal(f"That won't work: {error}.") from None


def command_options(game: GameKind) -> dict[str, Option]:
    targets = game.rules.targets
    if isinstance(targets, range):
        target = Option(between(targets), f"Points to win, {targets[0]:,} to {targets[-1]:,}")
    else:
        target = Option(int, "Points to win", {value: f"{value:,}" for value in targets})
    timer = Option(between(TIMERS), f"Seconds for each decision, {TIMERS[0]} to {TIMERS[-1]:,}")
    return {"target": target, "timer": timer} | {r.key: Option(bool, r.description) for r in game.rules.house_rules}
