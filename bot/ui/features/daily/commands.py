"""The commands and buttons of this feature."""

from bot.ui.feature import Feature

FEATURE = Feature()
