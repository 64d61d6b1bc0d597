"""Keeps a project's notes in step with its rule files."""

from collections.abc import Sequence

from governance import limits, scopes, screening
from governance.actors import Actor
from governance.errors import Invalid
from governance.importers import outcomes
from governance.importers.outcomes import Outcome
from governance.results import Result, to_json
from guidance import markdown, proposing, sections
from guidance.edits import Edit, Fields
from guidance.models import Note
from guidance.paths import NotePath, clean_name, layer_named

# A list of proposals cannot page these, so they must leave room in one result for the rest.
_FRONT_MATTER_CHARS = limits.RESULT_CHARS // 2


def import_rule(
    actor: Actor,
    *,
    source: str,
    content: str = "",
    type: str = "instruction",
    kind: str = "coding",
    description: str = "",
    paths: Sequence[str] = (),
    project: str = "",
    approve: bool = False,
    dry_run: bool = False,
) -> Result:
    """The file gets a part of its own in the note, so that nothing which people wrote there is replaced.

    Its part in any other note is taken out. With no content, that is all.
    """
    outcomes.require_authority(actor, approve=approve)
    source = screening.required("source", screening.line("source", source, max_chars=limits.ROOM_CHARS))
    if not (project := scopes.project_for(actor, project)):
        # One repository's rules must not bind every other for want of a name.
        raise Invalid("project", "is needed for a rule file, and none is known here. Give its slug.")
    edits = {}
    if content.strip():
        fields = _front_matter(description, paths)
        edits[NotePath(layer_named(type), clean_name(kind), project)] = Edit(
            "replace_part", content, source, fields
        )
    with outcomes.importing(dry_run):
        for where in _notes_with_part(project, source):
            edits.setdefault(where, Edit("replace_part", "", source))
        results = [
            proposing.submit(actor, where=where, edit=edit, apply=approve, source=source)
            for where, edit in edits.items()
        ]
        outcomes.withdraw(actor, project, source, keep=[result["id"] for result in results])
    if not results:
        return outcomes.item(Outcome.SKIPPED)
    result = min(results, key=lambda each: each["duplicate"])
    if result["duplicate"]:
        return outcomes.repeat(result["id"], result["status"]) | {"note": result["path"]}
    outcome = Outcome.APPROVED if approve else Outcome.QUEUED
    reason = "" if len(results) == 1 and content.strip() else "its earlier text is taken out"
    return outcomes.item(outcome, None if dry_run else result["id"], reason) | {"note": result["path"]}


def _front_matter(description: str, paths: Sequence[str]) -> Fields:
    fields: Fields = {"description": description, "paths": list(paths)}
    if (size := len(to_json(fields))) > _FRONT_MATTER_CHARS:
        problem = f"and description take {size:,} characters; the limit is {_FRONT_MATTER_CHARS:,}."
        raise Invalid("paths", f"{problem} Shorten them.")
    return fields


def _notes_with_part(project: str, source: str) -> list[NotePath]:
    opening, _ = sections.part_marks(source)
    notes = Note.objects.live().filter(project=project, text__contains=opening).order_by("path")
    return [note.where for note in notes if opening in markdown.with_line_ends(note.text).split("\n")]
