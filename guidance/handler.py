"""A note edit as a proposal: how it is held, shown, checked, applied and undone."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from governance import screening
from governance.actors import Actor
from governance.errors import Conflict, Invalid
from governance.handlers import Preview
from governance.models import Proposal, Status
from guidance import edits, history, markdown, notes, paths
from guidance.edits import Edit
from guidance.files import Version
from guidance.models import Note, Source


def edit_of(proposal: Proposal, changes: Mapping[str, Any] | None = None) -> Edit:
    """What the proposal asks for, with the reviewer's changes."""
    details = proposal.details
    edit = Edit(
        details["mode"], proposal.content, details["section"], dict(sorted(details["fields"].items()))
    )
    return replace(edit, content=changes["content"]) if changes and "content" in changes else edit


def base_of(text: str, edit: Edit) -> str:
    return Version.of(edits.touched(text, edit)).hash


def holds(note: Note, edit: Edit) -> bool:
    return note.exists and edits.is_applied(note.text, edit)


def edited(note: Note, edit: Edit) -> str:
    return note.text if holds(note, edit) else edits.apply(note.text, edit)


def is_stale(proposal: Proposal, note: Note) -> bool:
    with suppress(Invalid):
        return bool(base_of(note.text, edit_of(proposal)) != proposal.details["base"])
    return True


class EditNote:
    """A reviewer's edit may give other `content` and, for an append, another note's `path`."""

    def validate(self, proposal: Proposal) -> None:
        note = notes.for_editing(paths.parse(proposal.subject))
        if is_stale(proposal, note):
            raise Conflict(
                f"This proposal is stale: the text that it would replace in {note.path} has changed since it "
                "was made. Nothing was overwritten. Reject it, or edit the note yourself."
            )

    def preview(self, proposal: Proposal) -> Preview:
        where = paths.parse(proposal.target_id or proposal.subject)
        notes.sync_note(where)
        note = history.note_at(where)
        if proposal.status == Status.APPROVED:
            before, after = (note.text_at(proposal.effect[key]) or "" for key in ("before", "after"))
        else:
            before, after = _before_and_after(proposal, note)
        before, after = markdown.with_line_ends(before), markdown.with_line_ends(after)
        return Preview(before, after, binding=where.type == "instruction")

    def apply(self, actor: Actor, proposal: Proposal, edit: Mapping[str, Any]) -> None:
        if unknown := edit.keys() - {"content", "path"}:
            raise Invalid(min(unknown), "cannot be changed in a note's proposal; content and path can.")
        screening.text("content", edit.get("content", ""))
        wanted = edit_of(proposal, edit)
        where = notes.locate(actor, edit.get("path") or proposal.subject)
        if where.path != proposal.subject and (wanted.mode != "append" or where.type == "registry"):
            raise Invalid("path", "can be changed only for an append, and only to another note.")
        note = notes.for_editing(where)
        before = note.number
        try:
            notes.change(actor, note, edited(note, wanted), Source.PROPOSAL, proposal=proposal)
        except Invalid as error:
            if edit:
                raise
            raise Conflict(f"{note.path} has changed, and this edit no longer fits it: {error}") from error
        proposal.target_id = note.path
        proposal.effect = {"before": before, "after": note.number}

    def undo(self, actor: Actor, proposal: Proposal) -> None:
        note = notes.for_editing(paths.parse(proposal.target_id))
        before, after = proposal.effect["before"], proposal.effect["after"]
        if not note.exists or note.text != note.text_at(after):
            raise Conflict(f"{note.path} has changed since this was approved, so it cannot be undone.")
        notes.mark_reviewed(actor, ids=note.revisions.filter(proposal=proposal).values_list("id", flat=True))
        notes.change(actor, note, note.text_at(before), Source.PERSON, proposal=proposal)


def _before_and_after(proposal: Proposal, note: Note) -> tuple[str, str]:
    """Against the note as it is or, once that no longer works, as it was when the proposal was made."""
    edit = edit_of(proposal)
    with suppress(Invalid):
        if not is_stale(proposal, note):
            return note.text, edited(note, edit)
    then = note.text_at(proposal.base_version) or ""
    with suppress(Invalid):
        return then, edits.apply(then, edit)
    return "", proposal.content
