"""Runs the migrations for Alembic, on the connection and transaction that `open_database` provides."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
