"""Stores everything in SQLite or PostgreSQL, with one schema and one set of queries for both."""
