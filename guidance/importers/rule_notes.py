"""Keeps a project's notes in step with its rule files."""

from collections.abc import Sequence

from governance import limits, scopes, screening
from governance.actors import Actor
from governance.errors import Invalid
from governance.importers import outcomes
from governance.importers.outcomes import Outcome
from governance.models import Status
from governance.results import Result
from guidance import proposing
from guidance.edits import Edit
from guidance.paths import NotePath, clean_name, layer_named


def import_rule(
    actor: Actor,
    *,
    source: str,
    type: str,
    kind: str,
    content: str,
    description: str = "",
    paths: Sequence[str] = (),
    project: str = "",
    approve: bool = False,
    dry_run: bool = False,
) -> Result:
    """The file gets a part of its own in the note, so that nothing which people wrote there is replaced."""
    outcomes.require_authority(actor, approve=approve)
    source = screening.required("source", screening.line("source", source, max_chars=limits.ROOM_CHARS))
    if not (project := scopes.project_for(actor, project)):
        # One repository's rules must not bind every other for want of a name.
        raise Invalid("project", "is needed for a rule file, and none is known here. Give its slug.")
    where = NotePath(layer_named(type), clean_name(kind), project)
    edit = Edit("replace_part", content, source, {"description": description, "paths": list(paths)})
    with outcomes.importing(dry_run):
        result = proposing.submit(actor, where=where, edit=edit, apply=approve, source=source)
        if result["status"] != Status.REJECTED:
            outcomes.withdraw(actor, project, source, keep=result["id"])
    if result["duplicate"]:
        item = outcomes.repeat(result["id"], result["status"])
    else:
        outcome = Outcome.APPROVED if approve else Outcome.QUEUED
        item = outcomes.item(outcome, None if dry_run else result["id"])
    return item | {"note": where.path}
