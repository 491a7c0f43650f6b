"""One folder for each feature, with its own commands, routes, handlers and screens. None imports another."""

from importlib import import_module

from bot.ui.feature import Feature

FOLDERS = (
    "play",
    "party",
    "daily",
    "coach",
    "review",
    "standings",
    "settings",
    "privacy",
    "help",
)


def all_features() -> list[Feature]:
    return [import_module(f"{__name__}.{folder}.commands").FEATURE for folder in FOLDERS]
