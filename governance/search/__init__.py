"""Hybrid search. Nothing is imported here, so that commands that need no model never load numpy."""
