"""Asking for an edit of a note: an agent's goes to the queue, a person's may apply at once."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum

from governance import limits, proposals, review, screening
from governance.actors import Actor, Role
from governance.drafts import dedupe_key, derive_title
from governance.errors import Conflict, Invalid
from governance.models import Operation, Proposal, Scope, Status
from governance.results import Result
from governance.scopes import Place, project_for
from governance.transactions import writing
from guidance import edits, handler, history, notes, paths
from guidance.edits import Edit, Fields
from guidance.models import Note, Revision, Source
from guidance.paths import NotePath

_MESSAGES = {
    (Status.PROPOSED, False): "Queued for review. Follow it now; other agents get it once a person approves.",
    (Status.PROPOSED, True): "Already waiting for review.",
    (Status.APPROVED, False): "Applied. Agents get it on their next call.",
    (Status.APPROVED, True): "The note already has this; nothing was queued.",
    (Status.REJECTED, True): "A reviewer rejected this before. Do not propose it again.",
}


class UpsertScope(StrEnum):
    GLOBAL = "global"
    PROJECT = "project"


class UpsertMode(StrEnum):
    APPEND = "append"
    REPLACE_SECTION = "replace_section"
    REMOVE_SECTION = "remove_section"
    REPLACE = "replace"


def upsert_guidance(
    actor: Actor,
    *,
    type: str,
    content: str = "",
    kind: str = "",
    workflow_id: str = "",
    scope: str = "",
    project: str = "",
    mode: str = "append",
    section: str = "",
    title: str = "",
    tags: Sequence[str] = (),
    revision: str = "",
) -> Result:
    layer = paths.layer_named(type)
    if not kind and not workflow_id:
        raise Invalid("workflow_id" if layer == "workflow" else "kind", "is required, such as 'commit'.")
    field, name = ("kind", kind) if kind else ("workflow_id", workflow_id)
    name = paths.clean_name(screening.text(field, name), field)
    if kind and workflow_id and name != paths.fold(workflow_id):
        raise Invalid("workflow_id", "does not go with kind. Give one of the two.")
    chosen_mode: edits.Mode = screening.choice("mode", mode or "append", UpsertMode).value
    if chosen_mode == "replace":
        screening.required("content", content)
    edit = Edit(chosen_mode, content, section, {"title": title, "tags": list(tags)})
    where = NotePath(layer, name, _project(actor, scope, project))
    return submit(actor, where=where, edit=edit, apply=not actor.is_agent, revision=revision)


def submit(
    actor: Actor,
    *,
    where: NotePath,
    edit: Edit,
    apply: bool = False,
    revision: str = "",
    source: str = "",
    dry_run: bool = False,
) -> Result:
    """Propose the edit and, with `apply`, approve it. `source` names the file that it is imported from."""
    actor.require_proposer()
    where = notes.locate(actor, where.path)
    if apply:
        actor.require_change(where.project)
    edit = _screened(edit)
    _rehearse(where, edit)
    with writing():
        note = notes.for_editing(where)
        proposal = _proposal(note, edit, revision, source)
        first = next(iter(Proposal.objects.filter(dedupe_key=proposal.dedupe_key)), None)
        if first and _still_answers(first, proposal, note, overruled=apply and not source):
            proposal = first
        elif handler.holds(note, edit):
            return _result(note, Proposal(status=Status.APPROVED, target_id=note.path), duplicate=True)
        approves = apply and proposal.status == Status.PROPOSED
        duplicate = proposal is first and not approves
        if dry_run:
            proposal.status = Status.APPROVED if approves else proposal.status
            return _result(note, proposal, duplicate=duplicate)
        if first and proposal is not first:
            Proposal.objects.filter(pk=first.pk).update(dedupe_key=None)
        id = proposals.submit(actor, proposal, count_sighting=not source).proposal.id
        if approves:
            review.approve(actor, id=id)
        # What a person once took out of the note does not go back in without one.
        elif first is None and _may_auto_apply(actor, where, edit):
            _auto_apply(actor, id)
        return _result(note, Proposal.objects.get(pk=id), duplicate=duplicate)


def _rehearse(where: NotePath, edit: Edit) -> None:
    """Parsing a long note is slow but remembered, so do it before other writers have to wait."""
    notes.sync_note(where)
    with suppress(Invalid):
        edits.apply(history.note_at(where).text, edit)


def _project(actor: Actor, scope: str, project: str) -> str:
    project = project_for(actor, project)
    if not scope:
        return project
    if scope.strip().lower() == Scope.PALACE or screening.choice("scope", scope, UpsertScope) == "global":
        return ""
    if not project:
        raise Invalid("project", "is needed for project scope, and none is known here. Give its slug.")
    return project


def _screened(edit: Edit) -> Edit:
    fields: Fields = {}
    for key, value in sorted(edit.fields.items()):
        if isinstance(value, str):
            longest = limits.TITLE_CHARS if key == "title" else limits.REASON_CHARS
            fields[key] = screening.line(key, value, max_chars=longest)
        else:
            longest = limits.TAG_CHARS if key == "tags" else limits.ROOM_CHARS
            entries = screening.lines(key, value, max_items=limits.TAGS, max_chars=longest)
            fields[key] = [" ".join(entry.split()) for entry in entries]
    return Edit(
        edit.mode,
        screening.text("content", edit.content),
        screening.line("section", edit.section, max_chars=limits.ROOM_CHARS),
        {key: value for key, value in fields.items() if value},
    )


def _proposal(note: Note, edit: Edit, revision: str, source: str) -> Proposal:
    screening.within_size("content", edits.apply(note.text, edit))
    base = handler.base_of(note.text, edit)
    if revision and edit.mode != "append" and base != _base_at(note, revision, edit):
        raise Conflict(
            "revision: is stale, as that text has changed since. Call read_note, then redo the edit."
        )
    place = Place(Scope.PROJECT if note.project else Scope.PALACE, note.project)
    summary = derive_title(edit.content) if edit.mode == "append" else edit.section
    return Proposal(
        operation=Operation.EDIT_NOTE,
        subject=note.path,
        base_version=note.number,
        type=note.type,
        title=summary if edit.mode == "append" else f"{_verb(edit, note)} {summary or note.kind}",
        content=edit.content,
        details={"mode": edit.mode, "section": edit.section, "fields": edit.fields, "base": base},
        source=source,
        dedupe_key=dedupe_key(
            note.type, place, edit.content, operation=Operation.EDIT_NOTE, target=_aim(note, edit, source)
        ),
        **place._asdict(),
    )


def _aim(note: Note, edit: Edit, source: str) -> str:
    """What, besides its content, makes an edit another request."""
    if source:
        # An import that approves must never take over an agent's proposal with other fields.
        return json.dumps(["import", note.path, edit.mode, edit.section, edit.fields])
    # Other tags make no new request of the same paragraph, but a whole note's front matter is part of it.
    fields = edit.fields if edit.mode == "replace" else None
    return json.dumps([note.path, edit.mode, edit.section.lstrip("# ").casefold(), fields])


def _verb(edit: Edit, note: Note) -> str:
    if edit.mode == "replace":
        return "Rewrite" if note.exists else "Create"
    return {"replace_section": "Rewrite section", "remove_section": "Remove section"}.get(edit.mode, "Import")


def _base_at(note: Note, revision: str, edit: Edit) -> str | None:
    digest = screening.identifier("revision", revision).removeprefix("rev_")
    seen = Revision.objects.filter(note__path=note.path, hash__startswith=digest).exclude(hash="").first()
    with suppress(Invalid):
        return handler.base_of(seen.text, edit) if seen and len(digest) >= 12 else None
    return None


def _still_answers(first: Proposal, again: Proposal, note: Note, *, overruled: bool) -> bool:
    """Whether an earlier proposal of the same edit stands, so that the new one is only a repeat."""
    if first.status == Status.REJECTED:
        # A removal has no text of its own, so it is known by the text that it would take out.
        is_same = first.details["mode"] != "remove_section" or first.details["base"] == again.details["base"]
        return is_same and not overruled
    if first.status == Status.PROPOSED:
        # A person who makes the edit approves their own words, not an agent's title or tags.
        return first.details == again.details if overruled else not handler.is_stale(first, note)
    if first.source:
        # People's edits of what was imported stay until the source file itself changes.
        imports = Proposal.objects.filter(subject=first.subject, source=first.source, status=Status.APPROVED)
        return not imports.filter(reviewed_at__gt=first.reviewed_at).exists()
    return handler.holds(note, handler.edit_of(again)) or (not overruled and _stands_reworded(first))


def _stands_reworded(approved: Proposal) -> bool:
    """What a reviewer reworded or moved has been dealt with, for as long as their version stays."""
    with suppress(Invalid):
        target = history.note_at(paths.parse(approved.target_id))
        return bool(approved.edit) and handler.holds(target, handler.edit_of(approved, approved.edit))
    return False


def _may_auto_apply(actor: Actor, where: NotePath, edit: Edit) -> bool:
    if not (actor.is_agent and where.type == "suggestion" and edit.mode == "append"):
        return False
    unreviewed = Revision.objects.awaiting_review().filter(
        source=Source.AUTO_APPLY, note__project=where.project
    )
    return notes.auto_applies(where.project) and unreviewed.count() < limits.PENDING_PER_AGENT


def _auto_apply(actor: Actor, id: str) -> None:
    switch = replace(actor, name=Source.AUTO_APPLY.value, role=Role.REVIEWER)
    review.approve(switch, id=id)
    Revision.objects.filter(proposal=id).update(source=Source.AUTO_APPLY, author=actor.name)


def _result(note: Note, proposal: Proposal, *, duplicate: bool) -> Result:
    message = _MESSAGES[Status(proposal.status), duplicate]
    outcome = proposals.outcome(proposal) | {"id": proposal.id or None}
    return {**outcome, "path": note.path, "duplicate": duplicate, "message": message}
