"""Unreviewed text as HTML in which nothing runs, loads or hides."""
