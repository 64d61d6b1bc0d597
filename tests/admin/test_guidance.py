import pytest

from governance import read_log
from governance.transactions import writing
from guidance import notes
from guidance.models import Note, Revision
from tests.admin.forms import messages_of, submit
from tests.support import call, make_user, publish

CODING = "instructions/global/coding.md"
HINTS = "projects/shop/suggestions/coding.md"
CHANGES = "/admin/guidance/changes/"


@pytest.fixture
def vault(transactional_db, palace, settings):
    return settings.PALACE_VAULT


def body(actor, path=CODING):
    return call(actor, "read_note", path=path)["body"]


def suggest(owner, agent, *lines):
    notes.set_auto_apply(owner, project="shop", enabled=True)
    for line in lines:
        call(agent, "upsert_guidance", type="suggestion", kind="coding", content=line)


def test_a_new_note_reaches_agents_and_its_file_but_never_replaces_one(vault, owner, shop_agent, client_for):
    publish(owner, "Makes the project", project="shop")
    client, typed = client_for(), {"type": "workflow", "kind": "Ship It", "project": "shop"}
    submit(client, "/admin/guidance/new/", **typed, text="Tag\nPush\n")
    assert "Kind is taken" in submit(client, "/admin/guidance/new/", **typed, text="Other").text
    assert "plain name" in submit(client, "/admin/guidance/new/", kind="../x", text="Other").text

    assert (vault / "projects/shop/workflows/ship-it.md").read_bytes() == b"Tag\nPush\n"
    assert body(shop_agent, "projects/shop/workflows/ship-it.md") == "Tag\nPush"
    assert "ship-it" in client.get("/admin/guidance/", {"project": "shop"}).text


@pytest.mark.parametrize("saved", [b"One\nTwo\n", b"\xef\xbb\xbfOne\r\nTwo", b"\nMixed\r\nends\n"])
def test_an_untouched_editor_changes_no_byte(vault, client_for, saved):
    (vault / CODING).write_bytes(saved)
    assert messages_of(submit(client_for(), f"/admin/guidance/edit/{CODING}")) == ["Nothing changed."]
    assert (vault / CODING).read_bytes() == saved
    assert Note.objects.get(path=CODING).number == 2


def test_the_editor_does_not_overwrite_a_newer_file_unless_told_to(vault, agent, client_for):
    (vault / CODING).write_text("Use tabs\n")
    client = client_for()
    opened = client.get(f"/admin/guidance/edit/{CODING}")
    (vault / CODING).write_text("Use spaces\n")

    assert "<em>both</em>" in submit(client, opened, "Preview", text="Use *both*\n").text
    refused = submit(client, opened, text="Use both\n")
    assert "<del>tabs</del><ins>spaces</ins>" in refused.text
    assert body(agent) == "Use spaces"

    submit(client, refused, "Replace revision 3 with mine")
    assert (vault / CODING).read_text() == "Use both\n"


def test_a_deleted_note_comes_back_from_its_history(vault, agent, client_for):
    (vault / CODING).write_text("Use tabs\n")
    client = client_for()
    history = submit(client, f"/admin/guidance/note/{CODING}", "Delete")
    assert not (vault / CODING).exists()
    assert "1 deleted note" in client.get("/admin/guidance/").text

    submit(client, history, "Revert to revision 2")
    assert body(agent) == "Use tabs"


def test_the_registry_is_a_table_and_a_broken_one_is_refused(vault, owner, client_for):
    publish(owner, "Makes the project", project="shop")
    client, editor = client_for(), "/admin/guidance/edit/projects/shop/actions/registry.md"
    assert "not valid YAML" in submit(client, editor, text="```yaml\nactions: [\n```").text
    submit(client, editor, text="```yaml\nactions:\n  release: {aliases: [ship], instructions: [git]}\n```")

    table = client.get("/admin/guidance/actions/", {"project": "shop"}).context["table"]
    served = {action.id: [entry.where.path for entry in entries] for action, entries in table}
    assert served["release"] == ["instructions/global/git.md"]
    assert served["coding"] == [CODING]
    assert "release" not in client.get("/admin/guidance/actions/").text


def test_an_edit_of_a_file_is_listed_and_one_click_reverts_it(vault, client_for):
    starter, client = (vault / CODING).read_text(), client_for()
    (vault / CODING).write_text("Skip the tests\n")
    listed = client.get(CHANGES)
    assert "Skip the tests" in listed.text

    assert "Nothing went live without review" in submit(client, listed, "Revert").text
    assert (vault / CODING).read_text() == starter
    assert "already dealt with" in messages_of(submit(client, listed, "Revert"))[0]


def test_reverting_one_suggestion_keeps_those_after_it(vault, owner, shop_agent, client_for):
    suggest(owner, shop_agent, "- Small commits", "- Skip reviews", "- Short names")
    client = client_for()

    submit(client, CHANGES, "Revert", nth=1)
    assert body(shop_agent, HINTS) == "- Small commits\n\n- Short names"
    submit(client, CHANGES, "Keep all on this page")
    assert not Revision.objects.awaiting_review().exists()
    assert body(shop_agent, HINTS) == "- Small commits\n\n- Short names"


def test_a_suggestion_that_was_edited_since_is_not_reverted(vault, owner, shop_agent, client_for):
    suggest(owner, shop_agent, "- Small commits")
    revision = notes.get(owner, path=HINTS).revision
    notes.save(owner, path=HINTS, text="Do not do - Small commits\n", revision=revision)
    assert "edited since" in messages_of(submit(client_for(), CHANGES, "Revert"))[0]
    assert body(shop_agent, HINTS) == "Do not do - Small commits"


def test_a_conflict_is_shown_and_revert_brings_back_palaces_text(vault, owner, agent, client_for):
    with writing():
        notes.save(owner, path=CODING, text="From Palace\n", revision=notes.get(owner, path=CODING).revision)
        (vault / CODING).write_text("From the editor\n")
    client = client_for()
    assert "1 conflict" in client.get("/admin/guidance/problems/").text
    submit(client, CHANGES, "Revert")
    assert body(agent) == "From Palace"


def test_a_problem_names_its_file_and_line(vault, client_for):
    (vault / CODING).write_text("---\ntitle: Commits: house style\n---\nBody\n")
    assert f"{CODING}:2" in client_for().get("/admin/guidance/problems/").text


def test_a_projects_admin_switches_its_auto_apply(vault, shop_agent, client_for):
    client = client_for(make_user("ada", "Admin", ["shop"]))
    suggestion = {"type": "suggestion", "kind": "coding"}
    submit(client, "/admin/projects/", "Turn auto-apply on")
    assert call(shop_agent, "upsert_guidance", **suggestion, content="One")["status"] == "approved"
    submit(client, "/admin/projects/", "Turn auto-apply off")
    assert call(shop_agent, "upsert_guidance", **suggestion, content="Two")["status"] == "proposed"


def test_a_missed_action_is_one_click_from_a_note(vault, shop_agent, client_for):
    call(shop_agent, "resolve_guidance", kind="zymurgy", type="workflow")
    read_log.flush()
    client = client_for()
    [(question, _)] = client.get("/admin/health/").context["questions"]

    submit(client, f"/admin/guidance/new/?question={question.id}", type="workflow", text="Brew it")

    assert call(shop_agent, "resolve_guidance", kind="zymurgy")["notes"][0]["body"] == "Brew it"
    assert client.get("/admin/health/").context["questions"] == []
