"""Solvers, computer players and game reviews."""
