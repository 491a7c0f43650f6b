"""Works on stored data, as opposed to live tables: jobs, reviews, feats, puzzles, names and retention."""
