"""Leaderboards, statistics, history and odds."""
