"""Approved guidance and knowledge as markdown, for readers without MCP."""
