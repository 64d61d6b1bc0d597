"""What holds for every page outside the inbox: rights, query counts, bad input, and safety in a browser."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from governance import read_log, records
from governance.models import AuditEntry, Record
from guidance import notes
from guidance.models import Revision
from tests.admin.forms import submit
from tests.admin.support import assert_accessible
from tests.support import agent_actor, approve, call, contents, make_user, propose, publish

HOSTILE = (
    '</textarea></title>"><script>window.ran=1</script><img src=x onerror="window.ran=1"> '
    "![i](https://example.invalid/i.png) <style>*{display:none}</style> \u200b " + "W" * 30
)


def fill(owner, project, mark, vault):
    """One of everything, with `mark` in each text. Returns the pages that are about those things."""
    agent = agent_actor(project, name=f"agent:{mark[:40]}")
    first = approve(owner, propose(agent, f"First {mark}"))
    given = {"tags": [mark[:60]], "evidence": [mark], "rationale": mark, "title": mark[:200]}
    id = publish(owner, f"Second {mark}", supersedes=first, project=project, room="<b>/x", **given)
    records.edit(owner, id=id, changes={"content": f"Third {mark}"})
    Record.objects.filter(pk=id).update(stale=True, pins={mark: {"stale": "changed", "found": None}})
    publish(owner, f"Unread {mark}", project=project, type="learning")
    call(agent, "flag_record", id=id, reason=mark)
    call(agent, "recall", id=id)
    call(agent, "recall", query=f"Missed {mark}", type="postmortem")
    notes.set_auto_apply(owner, project=project, enabled=True)
    call(agent, "upsert_guidance", type="suggestion", kind="coding", content=mark)
    note = f"projects/{project}/instructions/coding.md"
    (vault / note).parent.mkdir(parents=True)
    (vault / note).write_text(f"---\ntitle: Broken: {mark}\n---\n{mark}\n")
    registry = (
        f"```yaml\nactions:\n  ship:\n    instructions: [coding]\n    description: >\n      {mark}\n```"
    )
    notes.save(owner, path=f"projects/{project}/actions/registry.md", text=registry, revision="")
    notes.get(owner, path=note)
    make_user(f"{project}-person", "Viewer", [project])
    read_log.flush()
    entries = AuditEntry.objects.filter(project=project)
    miss, edit = entries.get(missed=True).id, entries.get(action="record.edit").id
    revision = Revision.objects.get(note__path=note).id
    record = f"knowledge/record/{id}"
    return {
        "read": [
            *(f"{record}/", f"{record}/history/", f"audit/{miss}/", f"audit/{edit}/"),
            *(f"guidance/note/{note}", f"guidance/history/{note}", f"guidance/actions/?project={project}"),
        ],
        "edit": [
            *(f"{record}/edit/", f"{record}/retire/", f"guidance/edit/{note}"),
            *(
                f"knowledge/new/?supersedes={id}",
                f"knowledge/new/?question={miss}",
                f"guidance/new/?question={miss}",
            ),
        ],
        "post": [
            *(f"{record}/{step}/" for step in ("restore", "send-back", "confirm")),
            *(f"guidance/{step}/{note}" for step in ("revert", "delete")),
            *(f"knowledge/record/{first}/reinstate/", f"guidance/changes/{revision}/revert/"),
            *(f"health/questions/{miss}/dismiss/", f"projects/{project}/auto-apply/"),
        ],
    }


LISTS = [
    *("knowledge/", "knowledge/decisions/?q=third", "knowledge/stale/", "knowledge/never-recalled/"),
    *("guidance/", "guidance/actions/", "guidance/changes/", "guidance/problems/"),
    *("agent-view/?intent=third+ship&project=shop", "health/", "health/questions/", "audit/", "projects/"),
]
ADMINS = ["people/new/", "purge/"]
POSTED = {"version": 2, "number": 1, "revision": "", "enabled": "off"}


@pytest.fixture
def vault(transactional_db, palace, settings):
    return settings.PALACE_VAULT


def statuses(client, paths, method="get"):
    data = POSTED if method == "post" else None
    return {path: getattr(client, method)(f"/admin/{path}", data).status_code for path in paths}


def all_are(status, paths):
    return dict.fromkeys(paths, status)


def test_each_page_checks_its_role(vault, owner, client_for, client):
    shop = fill(owner, "shop", "words", vault)
    viewer, reviewer = client_for(make_user("vic", "Viewer")), client_for(make_user("rita", "Reviewer"))
    changes = AuditEntry.objects.count()
    readable, everything = LISTS + shop["read"], LISTS + ADMINS + shop["read"] + shop["edit"]

    assert statuses(client, everything) == all_are(302, everything)
    assert statuses(viewer, readable) == all_are(200, readable)
    closed = [*shop["edit"], *ADMINS, "people/"]
    assert statuses(viewer, closed) == all_are(403, closed)
    writes = [*shop["post"], *shop["edit"], *ADMINS, "guidance/changes/keep/"]
    assert statuses(viewer, writes, "post") == all_are(403, writes)
    assert statuses(reviewer, shop["edit"]) == all_are(200, shop["edit"])
    assert statuses(reviewer, ADMINS + shop["post"][-1:], "post") == all_are(403, ADMINS + shop["post"][-1:])
    assert statuses(client_for(), shop["post"]) == all_are(405, shop["post"])
    assert AuditEntry.objects.count() == changes


def test_a_person_limited_to_a_project_sees_and_changes_nothing_of_another(vault, owner, client_for):
    shop, blog = fill(owner, "shop", "visible", vault), fill(owner, "blog", "classified", vault)
    everyones = publish(owner, "For every project")
    client, changes = client_for(make_user("ada", "Admin", ["shop"])), AuditEntry.objects.count()

    for path in [*LISTS, *shop["read"], *shop["edit"], "knowledge/?status=retired"]:
        page = client.get(f"/admin/{path}")
        assert page.status_code == 200
        assert "classified" not in page.text, path
        assert "blog" not in page.text, path
    for path in ("knowledge/", "agent-view/", "audit/"):
        assert "classified" not in client.get(f"/admin/{path}", {"project": "blog", "intent": "third"}).text
    assert set(statuses(client, blog["read"] + blog["edit"]).values()) <= {400, 404}
    assert statuses(client, blog["post"], "post") == all_are(404, blog["post"])
    shared = [f"knowledge/record/{everyones}/edit/", "guidance/edit/instructions/global/coding.md", *ADMINS]
    assert statuses(client, shared, "post") == all_are(403, shared)
    assert client.get("/admin/people/").status_code == 403
    submit(client, "/admin/knowledge/new/", content="Everywhere", project="")
    assert AuditEntry.objects.count() == changes


def test_query_counts_do_not_grow_with_the_palace(vault, owner, client_for):
    shop, client = fill(owner, "shop", "words", vault), client_for()

    def counts():
        counted = {}
        for path in [*LISTS, *ADMINS, "people/", *shop["read"], *shop["edit"]]:
            client.get(f"/admin/{path}")
            with CaptureQueriesContext(connection) as queries:
                client.get(f"/admin/{path}")
            # Checking the vault reads its one-row table once for each project.
            counted[path] = sum("guidance_vault" not in query["sql"] for query in queries)
        return counted

    small = counts()
    for project in ("blog", "wiki", "api"):
        fill(owner, project, project, vault)
    for number in range(5):
        publish(owner, f"Third thing {number}", project="shop")
        call(owner, "upsert_guidance", type="workflow", kind=f"flow-{number}", content="Go", project="shop")
    assert counts() == small


@pytest.mark.parametrize("value", ["\0", "9" * 30, "-1", "../..", "[", "x" * 10_001])
def test_bad_input_is_never_a_server_error(owner, client_for, value):
    id, client = publish(owner, "Something", project="shop"), client_for()
    names = [
        "q",
        "room",
        "project",
        "page",
        "status",
        "intent",
        "action",
        "target",
        "actor",
        "until",
        "before",
        "question",
        "supersedes",
        "type",
    ]
    for path in ("knowledge/", "knowledge/new/", "guidance/", "guidance/new/", "agent-view/", "audit/"):
        for name in names:
            assert client.get(f"/admin/{path}", {"intent": "a", name: value}).status_code < 500
    posted = dict.fromkeys(
        ["version", "number", "revision", "id", "text", "content", "secret", "project"], value
    )
    for path in (
        *(f"knowledge/record/{id}/{step}/" for step in ("edit", "retire", "restore", "send-back", "confirm")),
        *(f"guidance/{step}/instructions/global/git.md" for step in ("edit", "revert", "delete")),
        *("guidance/changes/keep/", "guidance/new/", "knowledge/new/", "purge/", "projects/"),
    ):
        assert client.post(f"/admin/{path}", posted).status_code < 500


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 380)])
def test_hostile_text_stays_text_on_accessible_pages_that_fit(browse, vault, owner, scheme, width):
    shop = fill(owner, "shop", HOSTILE, vault)
    someone = f"people/{User.objects.get(username='shop-person').id}/"
    page = browse(path="/admin/purge/", color_scheme=scheme, viewport={"width": width, "height": 900})

    for path in [*LISTS, *shop["read"], *shop["edit"], *ADMINS, "people/", someone, "password_change/"]:
        assert page.goto(f"/admin/{path}").status == 200, path
        page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        assert page.locator("main :is(script, img, style)").count() == 0, path
        assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, width], path
        assert_accessible(page)


def test_the_editor_previews_as_one_types_and_an_untouched_one_saves_nothing(browse, vault, owner, agent):
    id = publish(owner, f"\nFirst line\r\n{HOSTILE}\n", tags=["a, b"])
    page = browse(path=f"/admin/knowledge/record/{id}/edit/")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Nothing changed.")

    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_label("Language")).to_be_hidden()
    page.get_by_label("Content").fill("Hidden \u202e text")
    expect(page.locator("#preview")).to_contain_text("U+202E")
    page.get_by_label("Content").fill(f"Now **bold**\n{HOSTILE}")
    expect(page.locator("#preview strong")).to_have_text("bold")
    records.edit(owner, id=id, changes={"content": f"Someone else's {HOSTILE}"})
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Changed since you opened it")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Replace version 2 with mine").click()
    expect(page.get_by_role("status")).to_have_text("Saved as version 3.")
    assert contents(agent) == [f"Now **bold**\n{HOSTILE}"]


def test_purging_shows_where_first_and_works_without_javascript(browse, vault, owner, agent):
    id = publish(owner, "The key is first-half\nsecond-half")
    page = browse(path="/admin/purge/", java_script_enabled=False)
    page.get_by_label("Secret", exact=True).fill("first-half\nsecond-half")
    page.get_by_role("button", name="Find it").click()
    expect(page.get_by_role("link", name=id)).to_be_visible()
    assert "second-half" in contents(agent)[0]

    page.get_by_role("button", name="Purge it from everywhere").click()
    expect(page.get_by_role("heading", name="Purged", exact=True)).to_be_visible()
    assert "first-half" not in page.content()
    assert contents(agent) == ["The key is PURGED"]
