"""Pig party: a crowd plays at once."""
