"""Works on stored data, as opposed to live tables: reviews, puzzles, names and retention."""
