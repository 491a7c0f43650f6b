"""Positions to puzzle over, in any game that is solved exactly. docs/daily.md describes them."""
