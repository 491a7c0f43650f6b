"""Trotter: Pass the Pigs and Pigs and Chickens for Discord."""

__version__ = "1.1.0"
