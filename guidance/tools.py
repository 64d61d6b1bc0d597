from governance.tool import Tool

TOOLS: list[Tool] = []
