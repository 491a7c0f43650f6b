"""A module or a folder for each feature, with its commands, buttons, handlers and screens. None imports another."""

from importlib import import_module

from bot.ui.handling.feature import Feature

# The modules that define a FEATURE, in the order in which their commands are registered.
MODULES = (
    "play.commands",
    "party",
    "tournament.commands",
    "daily.commands",
    "coach",
    "review.commands",
    "standings.commands",
    "schedule.commands",
    "settings",
    "privacy",
    "help.commands",
)


def all_features() -> list[Feature]:
    return [import_module(f"{__name__}.{module}").FEATURE for module in MODULES]
