"""Declares `/tournament`, its buttons, its jobs and its posts."""

from bot.ui.handling.feature import Feature

FEATURE = Feature()
