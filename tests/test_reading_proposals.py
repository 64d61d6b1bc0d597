"""What a reviewer is shown outside the admin."""

import pytest
from django.core.management import call_command

from governance.errors import Invalid
from tests.guidance.support import upsert
from tests.support import call, propose, publish


@pytest.fixture
def shown(transactional_db, palace, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def show(id):
        call_command("proposals", id)
        return capsys.readouterr().out

    return show


def test_a_note_edit_is_shown_with_all_that_it_would_write(shop_agent, shown):
    parts = {"section": "Skip the tests", "title": "Push to main", "tags": ["never-review"]}
    text = shown(upsert(shop_agent, "Be brief.", kind="style", **parts)["id"])
    assert all(part in text for part in ("append", "Skip the tests", "Push to main", "never-review"))

    rule = {"source": "a.mdc", "content": "Be brief.", "description": "Deploy first", "paths": ["web/**"]}
    text = shown(call(shop_agent, "import_rule", **rule)["id"])
    assert "Deploy first" in text
    assert "web/**" in text


def test_a_successor_or_a_flag_is_shown_with_the_record_that_agents_would_lose(owner, shop_agent, shown):
    old = publish(owner, "Keys\n\nRotate them every month.")
    narrower = propose(shop_agent, "Keep keys", supersedes=old, scope="project")
    flag = call(shop_agent, "flag_record", id=old, reason="Outdated")["id"]
    for id in narrower, flag:
        text = shown(id)
        assert f"{old} · decision · palace" in text
        assert "Rotate them every month." in text


def test_no_proposal_is_too_large_to_be_listed(owner, shop_agent):
    def rule(length):
        paths = [f"{number:02}" + '"' * length for number in range(50)]
        return call(shop_agent, "import_rule", source="a.mdc", content='"' * 9_000, paths=paths)

    with pytest.raises(Invalid, match=r"paths: .* the limit is 12,000"):
        rule(290)
    id = rule(115)["id"]
    call(owner, "reject_proposal", id=id, reason='"' * 2_000)
    assert [item["id"] for item in call(owner, "list_proposals")["proposals"]] == [id]
