"""How to play Pigs and Chickens. Scores are counted in steps of 50 points, except where a name says points."""

from bot.strategy.chickens.strategy import ChickensStrategy

__all__ = ["ChickensStrategy"]
