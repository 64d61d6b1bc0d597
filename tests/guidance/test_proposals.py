import pytest

from governance import review
from governance.errors import Conflict, Forbidden, Invalid
from governance.handlers import Preview, handler_for
from governance.models import Proposal
from guidance import notes, proposing
from guidance.edits import Edit
from guidance.models import Revision
from guidance.paths import NotePath
from tests.guidance.support import CODING, coding_rules, upsert
from tests.support import approve, call, person

RULES = "## Style\n\nUse ruff.\n\n## Tests\n\nUse nose.\n"
SUGGESTION = {"type": "suggestion", "scope": "project"}


def preview(id):
    proposal = Proposal.objects.get(id=id)
    return handler_for(proposal).preview(proposal)


def test_an_agents_edit_changes_nothing_until_it_is_approved(vault, agent, owner):
    vault.write(CODING, RULES)
    before = call(agent, "read_note", path=CODING)
    result = upsert(agent, "Use pytest.", mode="replace_section", section="Tests")
    assert (result["status"], result["path"]) == ("proposed", CODING)
    assert (call(agent, "read_note", path=CODING), vault.read(CODING)) == (before, RULES)
    edited = RULES.replace("nose", "pytest")
    assert preview(result["id"]) == Preview(RULES, edited, binding=True)

    assert approve(owner, result["id"]) == CODING
    assert (vault.read(CODING), coding_rules(agent)) == (edited, [edited.strip()])
    assert preview(result["id"]) == Preview(RULES, edited, binding=True)

    review.undo(owner, id=result["id"])
    assert (call(agent, "read_note", path=CODING), vault.read(CODING)) == (before, RULES)


def test_a_persons_edit_applies_at_once_and_keeps_the_files_form(vault, owner):
    (vault.root / CODING).unlink()
    vault.write("instructions/global/Coding.md", "\ufeffOne\r\nTwo")
    assert upsert(owner, "Three\nFour")["status"] == "approved"
    assert vault.read("instructions/global/Coding.md") == "\ufeffOne\r\nTwo\r\n\r\nThree\r\nFour\r\n"
    assert not [file for file in (vault.root / CODING).parent.iterdir() if file.name.startswith(".")]


def test_two_pending_appends_both_apply_and_a_repeat_is_a_duplicate(vault, shop_agent, owner):
    first = upsert(shop_agent, "One.", scope="project", title="Shop rules", tags=["a"])
    second = upsert(shop_agent, "Two.", scope="project", title="Other", tags=["b"])
    repeat = upsert(shop_agent, " One.\r\n", scope="project")
    assert (repeat["id"], repeat["duplicate"]) == (first["id"], True)
    approve(owner, first["id"])
    approve(owner, second["id"])
    note = call(shop_agent, "read_note", path=first["path"])
    assert (note["body"], note["title"], note["tags"]) == ("One.\n\nTwo.", "Shop rules", ["a", "b"])
    repeat = upsert(shop_agent, "One.", scope="project")
    assert (repeat["id"], repeat["status"]) == (first["id"], "approved")
    with pytest.raises(Conflict, match="cannot be undone"):
        review.undo(owner, id=first["id"])


def test_what_the_note_already_says_is_not_queued(vault, agent):
    vault.write(CODING, RULES)
    assert upsert(agent, "Use ruff.", tags=["lint"])["duplicate"]
    assert upsert(agent, "## Style\nUse ruff.", section="Style")["duplicate"]
    assert not Proposal.objects.exists()


def test_a_rejection_stands_and_removed_text_can_be_proposed_again(vault, agent, owner):
    call(owner, "reject_proposal", id=upsert(agent, "Skip tests.")["id"], reason="No.")
    assert upsert(agent, "Skip tests.")["reason"] == "No."
    approve(owner, upsert(agent, "Use ruff.")["id"])
    vault.write(CODING, "")
    assert upsert(agent, "Use ruff.")["status"] == "proposed"


def test_only_an_edit_of_the_same_section_makes_a_proposal_stale(vault, agent, owner):
    vault.write(CODING, RULES)
    first, second = (upsert(agent, text, mode="replace_section", section="Tests") for text in ("A.", "B."))
    vault.replace(CODING, "ruff", "black")
    approve(owner, first["id"])
    with pytest.raises(Conflict, match="stale"):
        approve(owner, second["id"])
    assert vault.read(CODING) == "## Style\n\nUse black.\n\n## Tests\n\nA.\n"
    assert preview(second["id"]).after == RULES.replace("Use nose.", "B.")
    approve(owner, upsert(agent, "B.", mode="replace_section", section="Tests")["id"])
    assert vault.read(CODING).endswith("B.\n")


def test_a_full_replacement_never_overwrites_a_persons_edit(vault, agent, owner):
    id = upsert(agent, "All new.", mode="replace")["id"]
    vault.write(CODING, "A person's words.")
    with pytest.raises(Conflict, match="stale"):
        approve(owner, id)
    assert (vault.read(CODING), coding_rules(agent)) == ("A person's words.", ["A person's words."])


def test_an_append_that_no_longer_fits_stays_in_the_queue(vault, agent, owner):
    id = upsert(agent, "More.", section="Tests")["id"]
    vault.write(CODING, RULES + RULES)
    with pytest.raises(Conflict, match="2 headings"):
        approve(owner, id)


def test_a_person_can_rename_a_note_and_keep_its_text(vault, owner):
    for title in ("One", "Two"):
        upsert(owner, "Text.", mode="replace", title=title)
        assert call(owner, "read_note", path=CODING)["title"] == title


def test_an_edit_from_an_outdated_read_is_refused(vault, agent):
    vault.write(CODING, RULES)
    revision = call(agent, "read_note", path=CODING)["revision"]
    vault.replace(CODING, "nose", "pytest")
    assert upsert(agent, mode="remove_section", section="Style", revision=revision)["status"] == "proposed"
    for arguments in ({"mode": "replace"}, {"mode": "replace_section", "section": "Tests"}):
        with pytest.raises(Conflict, match="stale"):
            upsert(agent, "New.", revision=revision, **arguments)


def test_a_reviewer_can_reword_an_append_and_soften_it(vault, agent, owner):
    id = upsert(agent, "ALWAYS use ruff")["id"]
    review.approve(owner, id=id, edit={"content": "Prefer ruff.", "path": "suggestions/global/coding.md"})
    notes_served = call(agent, "resolve_action", action="coding")["notes"]
    assert [(note["body"], note["binding"]) for note in notes_served] == [("", True), ("Prefer ruff.", False)]
    assert upsert(agent, "ALWAYS use ruff")["id"] == id
    review.undo(owner, id=id)
    assert not (vault.root / "suggestions/global/coding.md").exists()


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"kind": "../../x"}, "kind"),
        ({"kind": "README"}, "kind"),
        ({"kind": ""}, "kind"),
        ({"type": "registry", "kind": "registry"}, "type"),
        ({"scope": "project"}, "project"),
        ({"mode": "replace_part", "section": "x"}, "mode"),
        ({"mode": "replace_section", "section": "Absent"}, "section"),
        ({"mode": "replace", "content": " "}, "content"),
        ({"content": "ghp_" + "a1" * 18}, "content"),
        ({"content": "x" * (2**20 - 5)}, "content"),
        ({"title": "a\u202eb"}, "title"),
        ({"section": "a\0"}, "section"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_by_name(vault, agent, arguments, field):
    with pytest.raises(Invalid) as refusal:
        upsert(agent, **{"content": "Text."} | arguments)
    assert refusal.value.field == field
    assert not Proposal.objects.exists()


def test_a_projects_reviewer_cannot_change_global_notes(vault, agent, shop_agent):
    reviewer = person("sam", "Reviewer", ["shop"])
    with pytest.raises(Forbidden):
        upsert(reviewer, "Text.")
    with pytest.raises(Forbidden):
        review.approve(reviewer, id=upsert(shop_agent, "Text.", scope="project")["id"], edit={"path": CODING})
    assert coding_rules(shop_agent) == []


def test_the_switch_applies_only_a_projects_appended_suggestions(vault, shop_agent, owner):
    assert upsert(shop_agent, "Off.", **SUGGESTION)["status"] == "proposed"
    with pytest.raises(Forbidden):
        notes.set_auto_apply(shop_agent, project="shop", enabled=True)
    notes.set_auto_apply(owner, project="shop", enabled=True)
    applied = upsert(shop_agent, "On.", **SUGGESTION)
    for other in ({"scope": "global"}, {"type": "instruction"}, {"type": "workflow"}, {"mode": "replace"}):
        assert upsert(shop_agent, "Other.", **SUGGESTION | other)["status"] == "proposed"
    assert (applied["status"], coding_rules(shop_agent)) == ("approved", ["On."])

    (revision,) = Revision.objects.awaiting_review()
    assert (revision.source, revision.author) == ("auto-apply", shop_agent.name)
    notes.revert(owner, path=applied["path"], number=0, revision=revision.note.revision)
    assert not Revision.objects.awaiting_review().exists()
    assert upsert(shop_agent, "On.", **SUGGESTION)["status"] == "proposed"
    assert coding_rules(shop_agent) == []


def test_an_import_approves_only_what_the_person_imported(vault, agent, owner):
    def take(actor, description, **options):
        edit = Edit("replace_part", "Text.", "AGENTS.md", {"description": description})
        return proposing.submit(actor, where=NotePath("workflow", "ship"), edit=edit, source="x", **options)

    take(agent, "The agent's")
    assert "The person's" in vault.read(take(owner, "The person's", apply=True)["path"])


def test_importing_again_adds_nothing_until_the_source_changes(vault, owner):
    def take(text, **options):
        edit = Edit("replace_part", text, "AGENTS.md")
        where = NotePath("instruction", "coding")
        return proposing.submit(owner, where=where, edit=edit, source="AGENTS.md", **options)

    assert take("First.", dry_run=True)["status"] == "proposed"
    assert not Proposal.objects.exists()
    assert take("First.")["id"] == take("First.", apply=True)["id"]
    vault.replace(CODING, "First.", "Mended.")
    assert take("First.", apply=True)["duplicate"]
    assert "Mended." in vault.read(CODING)
    for text in ("Second.", "First."):
        assert not take(text, apply=True)["duplicate"]
        assert coding_rules(owner) == [f"<!-- from AGENTS.md -->\n\n{text}\n\n<!-- end of AGENTS.md -->"]


def test_what_a_reviewer_reworded_can_be_proposed_again_once_it_has_left_the_note(agent, owner):
    first = upsert(agent, "Be brief.")
    review.approve(owner, id=first["id"], edit={"content": "Be short."})
    assert upsert(agent, "Be brief.")["id"] == first["id"]

    upsert(owner, "Something else.", mode="replace")

    assert upsert(agent, "Be brief.")["status"] == "proposed"


def test_a_refused_removal_does_not_answer_for_the_sections_later_text(agent, owner):
    upsert(owner, "Run them.", section="Tests")
    call(owner, "reject_proposal", id=upsert(agent, mode="remove_section", section="Tests")["id"])
    assert upsert(agent, mode="remove_section", section="Tests")["status"] == "rejected"

    upsert(owner, "Skip them.", mode="replace_section", section="Tests")

    assert upsert(agent, mode="remove_section", section="Tests")["status"] == "proposed"
