"""Shows a finished game's review, its record, and the proof that its dice were fair."""
