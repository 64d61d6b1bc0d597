"""The operations behind `import`, `export` and `verify`, so that they also work on a team's server."""

from governance.importers import decisions, json_lines
from governance.importers.statuses import Standing
from governance.tool import Tool
from guidance.importers import rule_notes

TOOLS = [
    Tool(
        name="import_records",
        service=json_lines.import_records,
        description="Import a batch of JSON Lines whose keys are the arguments of store.",
        hints={"source": "The name of their file"},
        writes=True,
        over_mcp=False,
    ),
    Tool(
        name="import_decision",
        service=decisions.import_decision,
        description="Import one decision record, or bring the earlier import of its file up to date.",
        hints={"standing": Standing, "source": "Names its file", "successor": "Its successor's source"},
        writes=True,
        destructive=True,
        over_mcp=False,
    ),
    Tool(
        name="import_rule",
        service=rule_notes.import_rule,
        description="Import one rule file as its own part of a project's note.",
        hints={"source": "The file's path", "paths": "The globs that it applies to"},
        writes=True,
        destructive=True,
        over_mcp=False,
    ),
]
