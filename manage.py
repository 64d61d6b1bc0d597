#!/usr/bin/env python
"""Palace's commands, and Django's own for development."""

from palace.cli import main

if __name__ == "__main__":
    main(django_commands=True)
