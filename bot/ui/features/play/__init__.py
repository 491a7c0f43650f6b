"""Opening a table and playing at it."""
