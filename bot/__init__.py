"""Trotter: Pass the Pigs and Pigs and Chickens for Discord."""

from bot.released.importing import install as _keep_released_names

_keep_released_names()
