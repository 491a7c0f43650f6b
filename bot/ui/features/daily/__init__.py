"""Shows puzzles: the daily five, more for practice, and a game's mistakes to retry."""
