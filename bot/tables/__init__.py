"""Pure tables: the lobby, the seats, timeouts and results around any game."""
