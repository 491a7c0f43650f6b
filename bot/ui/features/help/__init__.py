"""Explains the commands and each game's rules."""
