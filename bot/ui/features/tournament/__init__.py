"""Tournaments: `/tournament`, its card and podium, and the jobs that run its matches."""
