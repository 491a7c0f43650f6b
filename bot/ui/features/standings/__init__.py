"""Shows leaderboards, statistics, history and odds, and lets organisers manage seasons."""
