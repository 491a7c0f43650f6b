"""How to play Pass the Pigs."""

from bot.strategy.pigs.strategy import PigsStrategy

__all__ = ["PigsStrategy"]
