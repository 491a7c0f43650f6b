"""A server's own way of playing."""
