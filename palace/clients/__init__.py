"""Setting up coding agents to use Palace."""
