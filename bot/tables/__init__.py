"""The lobby, seats, timeouts and results around any game. Nothing here does I/O."""
