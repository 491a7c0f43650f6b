"""Connects to SQLite and PostgreSQL, and hides their differences from the queries."""
