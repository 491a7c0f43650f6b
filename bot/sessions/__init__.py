"""Live games: lock, commit, publish, and the clocks."""
