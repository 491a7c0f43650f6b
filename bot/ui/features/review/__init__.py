"""Looking back at a game that has ended."""
