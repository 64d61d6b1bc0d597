"""Importing this imports all that `palace mcp` needs, and opens no database."""

import gc
import os
from importlib import import_module

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "palace.settings"
django.setup()
for name in (
    "palace.management.commands.mcp",
    "palace.mcp_stdio",
    "governance.finding",
    "governance.catalog",
    "markdown_it",
    "yaml",
):
    import_module(name)
gc.freeze()
