"""Moved to turn_cache."""

from bot.strategy.turn_cache import AT_ONCE

__all__ = ["AT_ONCE"]
