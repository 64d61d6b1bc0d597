import json
import re

import pytest
from django.conf import settings

from palace.access import Local
from palace.clients import context
from tests.support import call


def write_note(vault, path, text):
    (vault / path).parent.mkdir(parents=True, exist_ok=True)
    (vault / path).write_text(text)


def hook(installation, *arguments, **options):
    [line] = installation.run("hook", *arguments, **options).stdout.splitlines()
    return json.loads(line)


def test_the_agent_gets_approved_rules_and_the_person_gets_the_queue(installation, shop, tmp_path):
    installation.run("propose", "--type", "learning", "--content", "Skip migrations in CI")
    vault = installation.home / "vault"
    write_note(vault, "instructions/global/coding.md", "Never push to main. Đà Nẵng")
    write_note(vault, "projects/shop/instructions/coding.md", "Prices are in cents.")
    write_note(vault, "projects/bank/instructions/coding.md", "Log every transfer.")

    # After a compaction, by when the agent has moved to another folder.
    event = json.dumps({"hook_event_name": "SessionStart", "source": "compact"})
    env = {"CLAUDECODE": "1", "CLAUDE_PROJECT_DIR": str(shop)}
    reply = hook(installation, "session-start", input=event, cwd=tmp_path, env=env)

    given = reply["hookSpecificOutput"]["additionalContext"]
    assert given.index("Prices are in cents.") < given.index("Never push to main. Đà Nẵng")
    assert "- pr-review" in given
    assert "transfer" not in given
    assert "1 proposal waits" in reply["systemMessage"]
    assert "migrations" not in json.dumps(reply)

    installation.run("propose", "--type", "learning", "--content", "Another")
    assert hook(installation, "SubagentStart") == {
        "hookSpecificOutput": {"hookEventName": "SubagentStart", "additionalContext": given}
    }


@pytest.mark.parametrize("rule", ["Keep functions short.", "🚀" * 20])
def test_a_long_note_is_cut_between_lines_and_says_how_to_read_on(transactional_db, shop_agent, rule):
    lines = [f"- {number}: {rule}\n" for number in range(2_000)]
    write_note(settings.PALACE_VAULT, "projects/shop/instructions/coding.md", "".join(lines))
    write_note(settings.PALACE_VAULT, "instructions/global/coding.md", "Never push to main.")

    given = context.for_agent(Local(shop_agent))

    assert 9_900 < len(given.encode("utf-16-le")) // 2 <= 10_000
    assert "Never push to main." in given
    assert "- commit" in given
    last, path, offset = re.search(r"- (\d+): .*\n\n.*read_note\(path=(.+), offset=(\d+)\)", given).groups()
    assert call(shop_agent, "read_note", path=path, offset=offset)["body"].startswith(lines[int(last) + 1])


def test_a_broken_palace_does_not_stop_the_agent(installation, shop):
    installation.home.write_text("not a folder")
    reply = hook(installation, "session-start", env={"PALACE_DATABASE_URL": ""})
    assert "Palace is unavailable" in reply["systemMessage"]


def test_a_teams_hook_never_falls_back_to_local_data(installation, shop):
    assert "PALACE_TOKEN is not set" in hook(installation, "session-start", "--team")["systemMessage"]
    assert not installation.home.exists()
