"""The daily puzzle, more puzzles, and a second try at one's mistakes."""
