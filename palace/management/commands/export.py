import sys
from pathlib import Path

from django.core.management.base import CommandParser

from governance import exporting, working_tree
from governance.errors import Invalid
from governance.repository import find_repository
from governance.results import Result
from governance.working_tree import Unreadable
from palace import terminal
from palace.management.base import Options, PalaceCommand

_FILE_BYTES = 64 * 2**20


class Command(PalaceCommand):
    help = (
        "Write out what is approved. agents-md keeps the guidance in a marked block of AGENTS.md; "
        "jsonl and markdown print the records."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("format", choices=["agents-md", "jsonl", "markdown"])
        parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="Such as CLAUDE.md")
        parser.add_argument("--project", help="Default: this repository's guidance; every project's records")
        parser.add_argument(
            "--check", action="store_true", help="Write nothing; fail if the block is out of date"
        )

    def run(self, options: Options) -> None:
        if options["format"] == "agents-md":
            self._guidance(options)
        elif options["check"]:
            raise Invalid("--check", "goes with agents-md only.")
        elif options["json"] and options["format"] == "markdown":
            raise Invalid("--json", "does not go with markdown. Use `palace export jsonl`.")
        else:
            self._records(options)

    def show(self, result: Result) -> None:
        states = {
            "current": "is up to date.",
            "written": "was updated.",
            "drifted": "is out of date. Run this command without --check, and commit the file.",
        }
        terminal.say("\n".join([f"{result['file']} {states[result['state']]}", *result["warnings"]]))

    def _records(self, options: Options) -> None:
        from guidance.exporters import knowledge

        palace, project = self.access(options["project"]), options["project"]
        records = exporting.every_record(
            lambda after: palace.call("export_records", {"project": project, "after": after})
        )
        pieces = (knowledge.json_lines if options["format"] == "jsonl" else knowledge.document)(records)
        if options["output"]:
            working_tree.write(options["output"], pieces)
        else:
            sys.stdout.writelines(pieces)

    def _guidance(self, options: Options) -> None:
        from guidance.exporters import agents_md

        repository = find_repository(Path.cwd())
        root = repository.root if repository else Path.cwd()
        file = (options["output"] or root / "AGENTS.md").absolute()
        # A file elsewhere may be named outright, but no link may lead there.
        root = root if file.parent.resolve().is_relative_to(root) else file.parent.resolve()
        guidance = self.access(options["project"]).call("export_guidance", {})
        try:
            file = working_tree.inside(root, file)
            name = file.relative_to(root).as_posix()
            before = working_tree.read_as_saved(root, file, _FILE_BYTES) if file.exists() else ""
            after = agents_md.updated(before, name, guidance["notes"])
        except Unreadable as error:
            raise Unreadable(f"{file.name} was left alone: {error}.") from None
        state = "current" if after == before else "drifted" if options["check"] else "written"
        if state == "written":
            working_tree.write(file, [after])
        warnings = [*filter(None, [agents_md.size_warning(after, name)]), *guidance["problems"]]
        self.report({"file": name, "state": state, "warnings": warnings}, options)
        if state == "drifted":
            sys.exit(1)
