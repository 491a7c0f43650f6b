"""Finds and explains puzzles in any game that is solved exactly. docs/daily.md describes them."""
