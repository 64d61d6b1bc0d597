"""Wiring: settings, the command line, the admin site and the MCP server."""
