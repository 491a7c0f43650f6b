"""Reaching a database: its address, SQLite and PostgreSQL."""
