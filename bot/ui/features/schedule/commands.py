"""Declares `/schedule`, and the jobs and posts of a server's home channel."""

from bot.ui.handling.feature import Feature

FEATURE = Feature()
