"""The daily puzzle, more puzzles for practice, and retrying the mistakes of a game."""
