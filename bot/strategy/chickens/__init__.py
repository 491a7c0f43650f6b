"""The solver and strategy for Pigs and Chickens.

Scores are counted in steps of 50 points, except where a name says points. A player's need is the steps that they
still have to score, and the pot is the total that the previous player's stay left on offer.
"""

from bot.strategy.chickens.strategy import ChickensStrategy

__all__ = ["ChickensStrategy"]
