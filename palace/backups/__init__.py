"""Backups: one file that holds a SQLite copy of the database, and the vault."""
