"""Hints during a coached game."""
