"""Measures the real bot against a stand-in for Discord. docs/performance.md has the method and the figures."""
