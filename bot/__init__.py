"""Trotter: Pass the Pigs and Pigs and Chickens for Discord."""
