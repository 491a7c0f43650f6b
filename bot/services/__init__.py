"""Work on what is stored, as opposed to live tables: reviews, puzzles, names and retention."""
