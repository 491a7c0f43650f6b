"""Stores results and running totals, and reads leaderboards and history from them."""
