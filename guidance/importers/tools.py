"""The operations behind `import`, `export` and `verify`, so that they also work on a team's server."""

from governance import exporting, staleness
from governance.actors import Role
from governance.importers import decisions, json_lines
from governance.importers.statuses import Standing
from governance.tool import Tool
from guidance.exporters import selection
from guidance.importers import rule_notes

_PAGING = {"after": "The `after` of the page before"}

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
    Tool(
        name="export_records",
        service=exporting.export_records,
        description="Page through the approved records, each as its id and the arguments of store.",
        hints=_PAGING,
        over_mcp=False,
    ),
    Tool(
        name="export_guidance",
        service=selection.export_guidance,
        description="Give a project's notes and the global ones, whole, with the binding ones first.",
        over_mcp=False,
    ),
    Tool(
        name="cited_records",
        service=staleness.cited_records,
        description="Page through a project's approved records that have evidence, with its fingerprints.",
        hints=_PAGING,
        over_mcp=False,
    ),
    Tool(
        name="mark_record",
        service=staleness.mark_record,
        description="Keep what `palace verify` found of one record's evidence on the default branch.",
        role=Role.REVIEWER,
        writes=True,
        over_mcp=False,
    ),
]
