"""The rules of the games, as pure functions: states are frozen, dice are passed in, and there is no I/O."""
