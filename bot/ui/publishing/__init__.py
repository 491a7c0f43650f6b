"""Keeps each scorepad up to date on Discord."""
