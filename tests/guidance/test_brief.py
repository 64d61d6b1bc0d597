import pytest

from governance.errors import Invalid
from governance.results import to_json
from tests.guidance.support import CODING, bodies, problems_of
from tests.support import call, propose, publish


def ids(result):
    return [record["id"] for record in result["records"]]


def test_a_brief_has_the_bundle_the_rooms_and_the_best_records(vault, owner, shop_agent):
    vault.write(CODING, "No tabs.")
    room = publish(owner, "This module is vendored", project="shop", room="src/auth")
    best = publish(owner, "Login sessions expire after one hour", project="shop")
    publish(owner, "Login sessions are audited here", project="shop", room="src/authz")
    publish(owner, "Login sessions never expire", project="bank")
    publish(owner, "Invoices are rounded half up", project="shop")
    propose(shop_agent, "Login sessions expire at noon")
    result = call(shop_agent, "brief", intent="make login sessions expire sooner", paths=["src/auth/jwt.py"])
    assert (result["action"], bodies(result), result["omitted"]) == ("coding", ["No tabs."], 0)
    assert ids(result) == [best, room]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["web/App.tsx"], ["Typed."]),
        (["./db\\0001.sql", "a.ts"], ["Backed up.", "Typed."]),
        (["a.py"], []),
        ([], []),
    ],
)
def test_a_rule_with_paths_reaches_only_the_tasks_that_touch_them(vault, shop_agent, paths, expected):
    vault.write("projects/shop/instructions/ts.md", "---\npaths: **/*.{ts,tsx}\n---\nTyped.")
    vault.write("projects/shop/instructions/db.md", "---\npaths:\n  - /db/\n---\nBacked up.")
    assert bodies(call(shop_agent, "brief", paths=paths)) == expected


def test_an_unusable_glob_is_reported(vault, agent):
    vault.write("instructions/global/db.md", "---\npaths: [../db]\n---\nBacked up.")
    assert "instructions/global/db.md" in problems_of(call(agent, "brief", paths=["db"]))


def test_an_unknown_action_is_a_miss(vault, agent):
    vault.write(CODING, "No tabs.")
    result = call(agent, "brief", action="payroll")
    assert (result["action"], result["notes"]) == (None, [])


def test_every_budget_is_kept_with_binding_rules_first(vault, owner, shop_agent):
    vault.write(CODING, "---\ntitle: *x\n---\n" + (rules := "A rule.\n" * 150 + "The last."))
    vault.write("suggestions/global/coding.md", "A wish.\n" * 1_000)
    for number in range(30):
        publish(owner, f"Fact {number} of this folder. " * 10, project="shop", room="src")
    for budget in (500, 700, 1_000, 2_500, 6_000, 15_000, 10**6):
        result = call(shop_agent, "brief", paths=["src/a.py"], budget=budget)
        assert len(to_json(result)) <= min(budget, 24_000)
        assert len(result["notes"]) + len(result["records"]) + result["omitted"] == 32
        assert result["problems"]
        if budget >= 2_500:
            assert bodies(result)[0] == rules
        else:
            assert "binding" in result["message"].split("global ones.")[1]
        if budget >= 6_000:
            assert result["records"]
            assert len(result["notes"]) == 2
    with pytest.raises(Invalid, match="at least 500"):
        call(shop_agent, "brief", budget=10)


def test_the_repositorys_root_as_a_path_hides_no_room(owner, shop_agent):
    id = publish(owner, "Tokens expire after an hour", project="shop", room="src/auth")
    assert ids(call(shop_agent, "brief", intent="when do tokens expire", paths=["."])) == [id]
