"""The solver and strategy for Pass the Pigs."""

from bot.strategy.pigs.strategy import PigsStrategy

__all__ = ["PigsStrategy"]
