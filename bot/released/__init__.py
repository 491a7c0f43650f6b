"""Keeps what was written against a release working. Nothing else in the bot imports from here."""
