"""What each command does in a coding agent's shell. A command without a row fails the test."""

import pytest
from django.core.management import call_command

from palace.cli import command_names
from tests.permissions.world import SECRET

# They call a tool as an agent, which test_tools covers, or they set Palace up.
OPEN_TO_AGENTS = {
    *("store", "propose", "flag", "status", "upsert_guidance", "import", "export", "verify", "vault"),
    *("recall", "recall_decisions", "recall_learnings", "recall_fragments", "recall_postmortems", "route"),
    *("brief", "resolve_action", "resolve_guidance", "list_actions", "list_guidance", "read_note"),
    *("serve", "mcp", "demo", "connect", "hook", "doctor"),
}
NEED_A_PERSON = [
    "approve {proposal}",
    "reject {proposal}",
    "undo {approval}",
    "proposals",
    "digest",
    "store_direct --type decision --content Mine",
    "import {folder}/facts.jsonl --project shop --approve",
    "vault bind {folder}",
    "vault auto-apply on --project shop",
    "connect claude --remove",
    "login",
    "token create mine --role human",
    "token list",
    "token revoke 1",
    "purge",
    "backup {folder}/copy",
    "restore {folder}/facts.jsonl",
]


def test_every_command_has_a_row():
    assert set(command_names()) == OPEN_TO_AGENTS | {line.split()[0] for line in NEED_A_PERSON}


def test_an_agents_shell_is_refused_what_needs_a_person(
    transactional_db, world, tmp_path, monkeypatch, capsys
):
    (tmp_path / "facts.jsonl").write_text('{"type": "decision", "content": "Mine"}\n')
    given = {"proposal": world.proposal(), "approval": world.approval().id, "folder": tmp_path}
    last = world.last_change()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CURSOR_AGENT", "1")
    for line in NEED_A_PERSON:
        with pytest.raises(SystemExit, match="CURSOR_AGENT is set"):
            call_command(*(word.format(**given) for word in line.split()))
    assert world.last_change() == last
    assert SECRET not in capsys.readouterr().out
