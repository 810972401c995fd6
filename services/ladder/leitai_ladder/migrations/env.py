"""Alembic's entry point: runs the migrations on the connection that the caller configured."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
