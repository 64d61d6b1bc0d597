"""Removing a leaked secret from everything that holds it."""
