"""Keeping each scorepad up to date on Discord."""
