from base64 import b64encode

import pytest
from drf_spectacular.validation import validate_schema

from governance import read_log, records
from governance.models import AuditEntry
from governance.results import to_json
from palace.tools import TOOLS
from tests.support import call, propose, publish
from tests.team.support import error_of

JWT = {"type": "decision", "content": "Use JWT for auth"}


@pytest.fixture
def robot(api):
    return api(projects=["shop"])


@pytest.fixture
def person(api):
    return api(role="human")


def test_an_agent_proposes_a_person_approves_and_the_agent_reads(robot, person):
    first, again = robot.post("proposals/", **JWT), robot.post("proposals/", **JWT)
    assert (first.status_code, again.status_code, again.json()["duplicate"]) == (201, 200, True)
    id = first.json()["id"]
    assert error_of(robot.post(f"proposals/{id}/approve/")) == (403, "forbidden")
    assert robot.rows("records/") == []

    target = person.post(f"proposals/{id}/approve/", reason="Agreed").json()["target_id"]

    assert error_of(person.post(f"proposals/{id}/reject/")) == (409, "conflict")
    assert robot.get(f"proposals/{id}/").json()["reason"] == "Agreed"
    assert robot.rows("records/") == [robot.get(f"records/{target}/").json()]
    assert robot.get("route/", intent="JWT").json()["nodes"][0]["id"] == target


@pytest.mark.parametrize(
    ("path", "tool", "arguments"),
    [
        ("recall/", "recall", {"query": "JWT", "limit": 3}),
        ("route", "get_route", {"intent": "JWT", "room": "src/auth"}),
        ("brief/", "brief", {"intent": "JWT", "paths": ["src/a.py", "src/b.py"]}),
        ("guidance/", "list_guidance", {}),
        ("guidance/actions/", "list_actions", {}),
        ("guidance/resolve-action/", "resolve_action", {"action": "commit", "pointers_only": True}),
        ("guidance/read_note", "read_note", {"path": "suggestions/global/planning.md"}),
        ("tools/recall_decisions/", "recall_decisions", {}),
    ],
)
def test_a_read_gives_the_tools_own_bytes_by_get_and_post(robot, owner, shop_agent, path, tool, arguments):
    publish(owner, "Use JWT → 東京", project="shop")
    expected = to_json(call(shop_agent, tool, **arguments)).encode()
    assert robot.get(path, **arguments).content == robot.post(path, **arguments).content == expected


def test_what_is_unapproved_or_out_of_reach_changes_no_byte_of_an_agents_lists(api, robot, owner, agent):
    for number in range(5):
        publish(owner, f"Rule {number}", project="shop")
    everywhere = api()

    def pages():
        asked = [("records/", {"limit": 2}), ("records/", {"authority": "retired"}), ("projects/", {})]
        answers = [client.get(path, **query) for client in (robot, everywhere) for path, query in asked]
        answers.append(robot.client.get(answers[0].json()["next"]))
        return [answer.content for answer in answers]

    before = pages()
    for number in range(10):
        propose(agent, f"Pending {number}", project="shop")
        records.retire(owner, id=publish(owner, f"Retired {number}", project="shop"))
    propose(agent, "Pending", project="a-new-project")
    assert pages() == before
    publish(owner, "Elsewhere", project="blog")
    assert pages()[:3] == before[:3]


def test_another_projects_id_answers_as_an_unknown_one(api, robot, owner, agent):
    record, proposal = publish(owner, "Theirs", project="blog"), propose(agent, "Pending", project="blog")
    reviewer = api(role="human", projects=["shop"])
    for client in robot, reviewer:
        for path, id in ("records/{}/", record), ("proposals/{}/", proposal), ("projects/{}/", "blog"):
            theirs, unknown = client.get(path.format(id)), client.get(path.format("unknown"))
            assert (theirs.status_code, theirs.content) == (404, unknown.content)
    assert error_of(reviewer.post(f"proposals/{proposal}/approve/")) == (404, "not_found")


def test_an_agent_sees_the_outcome_of_its_own_proposals_only(api, robot):
    id = robot.post("proposals/", **JWT).json()["id"]
    namesake = api(projects=["shop"])
    assert robot.rows("proposals/") == [{"id": id, "status": "proposed", "reason": None, "target_id": None}]
    assert namesake.rows("proposals/") == []
    assert error_of(namesake.get(f"proposals/{id}/")) == (404, "not_found")


def test_filters_narrow_and_cursors_give_each_row_once(person, owner):
    ids = [publish(owner, f"Rule {n}", project="shop", tags=["café"] if n % 2 else []) for n in range(7)]
    lesson = publish(owner, "Lesson", type="learning", project="blog", room="src/auth")

    def found(**query):
        return [row["id"] for row in person.rows("records/", limit=2, **query)]

    assert found(stale=True) == []
    assert found(project="Shop", stale=False) == sorted(ids)
    assert found(tag="café") == sorted(ids[1::2])
    assert found(type="Learning") == found(room="./src\\auth/") == found(scope="room") == [lesson]


def test_the_audit_feed_holds_changes_and_agents_reads_in_order(robot, person, owner):
    last = person.rows("audit/")[-1]["id"]
    id = publish(owner, "Use JWT", project="shop")
    robot.get("records/")
    robot.get("recall/", query="JWT")
    read_log.flush()

    feed = person.rows("audit/", after=last, limit=1)
    assert [entry["action"] for entry in feed] == ["record.create", "read.records", "read.recall"]
    reads = person.rows("audit/", kind="read")
    assert [(read["interface"], read["returned"]) for read in reads] == [("rest", [id])] * 2
    assert reads[0]["actor"].startswith("agent:test#")
    assert len(person.rows("audit/", limit=3)) == AuditEntry.objects.count()


@pytest.mark.parametrize(
    ("path", "query", "field"),
    [
        ("records/", {"projet": "shop"}, "projet"),
        ("records/", {"type": "poem"}, "type"),
        ("records/", {"type": ["decision", "learning"]}, "type"),
        ("records/", {"project": "a\0"}, "project"),
        ("records/", {"stale": "maybe"}, "stale"),
        ("records/", {"limit": "0"}, "limit"),
        ("records/", {"cursor": "?"}, "cursor"),
        ("audit/", {"cursor": b64encode(b"p=text").decode()}, "cursor"),
        ("proposals/", {"cursor": b64encode(b"p=text").decode()}, "cursor"),
        ("audit/", {"since": "yesterday"}, "since"),
        ("recall/", {"scop": "palace"}, "scop"),
        ("route/", {}, "intent"),
    ],
)
def test_a_bad_parameter_is_named(person, path, query, field):
    refused = person.get(path, **query)
    assert (refused.status_code, refused.json()["error"]["field"]) == (400, field)


@pytest.mark.parametrize(
    "body",
    ["{", "[]", b"\xff", "[" * 100_000, '{"type":"decision","content":"\\ud800"}', '{"\\ud800":1}'],
    ids=range(6),
)
def test_a_bad_body_is_refused(person, body):
    assert error_of(person.client.post("/api/v1/proposals/", body, "application/json")) == (400, "invalid")


def test_json_is_read_as_shells_and_editors_send_it(robot):
    body = "\ufeff" + to_json(JWT) + "\r\n"
    assert (
        robot.client.post("/api/v1/proposals", body, "application/x-www-form-urlencoded").status_code == 201
    )


def test_a_wrong_path_or_method_gets_the_same_shape_of_error(person):
    assert error_of(person.get("nothing/")) == (404, "not_found")
    assert error_of(person.get("tools/store/", **JWT)) == (405, "method_not_allowed")
    assert error_of(person.post("proposals/prop_1/reject/", id="prop_2")) == (400, "invalid")


def test_the_schema_is_valid_and_has_every_tool_with_its_arguments(client):
    schema = client.get("/api/v1/schema/").json()
    validate_schema(schema)
    for name, tool in TOOLS.items():
        body = schema["paths"][f"/api/v1/tools/{name}/"]["post"]["requestBody"]
        assert body["content"]["application/json"]["schema"] == tool.input_schema()
