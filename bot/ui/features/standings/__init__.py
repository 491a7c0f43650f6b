"""Leaderboards, statistics, history, odds and seasons."""
