"""Draws a table's one message in each of its phases. Nothing here queries or sends."""
