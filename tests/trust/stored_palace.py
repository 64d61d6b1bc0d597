"""Stores a small palace of this version, which every later version must open whole.

Run it once for each release that adds a migration: uv run python -m tests.trust.stored_palace
"""

import json
import os
import tempfile
from pathlib import Path

from palace.cli import version
from tests.installation import Installation

FOLDER = Path(__file__).with_name("stored")
NOTE = "projects/shop/instructions/coding.md"


def fill(installation):
    """Something of every kind. Returns the calls that show it all, and a token that may make them."""
    with installation.mcp("--mode", "human", "--project", "shop") as person:
        old = person.call("store_direct", type="decision", content="Queue is RabbitMQ", rationale="Known")[
            "id"
        ]
        newer = person.call("store", type="decision", content="Queue is SQS", supersedes=old, tags=["ops"])
        person.call("approve_proposal", id=newer["id"])
        person.call(
            "store_direct", type="fragment", content="Đà Nẵng → 東京", language="text", room="src/i18n"
        )
        person.call("store_direct", type="postmortem", content="The disk filled.", evidence=["INC-7"])
        refused = person.call("store", type="learning", content="Skip migrations in CI")
        person.call("reject_proposal", id=refused["id"], reason="Never")
        person.call("store", type="learning", content="Still waiting", scope="palace")
        for rule in ("Prices are in cents.", "Never push to main."):
            person.call("upsert_guidance", type="instruction", scope="project", kind="coding", content=rule)
    (installation.home / "vault/instructions/global/git.md").write_bytes(b"Rebase.\r\nDo not merge.\r\n")
    (installation.home / "vault/diagram.png").write_bytes(bytes(range(256)))
    calls = [
        ["recall", {"project": "shop"}],
        ["recall", {"id": old}],
        *(["list_proposals", {"status": status}] for status in ("proposed", "approved", "rejected")),
        ["read_note", {"path": NOTE}],
        ["resolve_action", {"action": "git"}],
    ]
    return calls, installation.json("token", "create", "stored", "--role", "human")["token"]


def answers(session, calls):
    """Without what is advice, or names the search engine."""
    left_out = {"message", "problems", "route_version"}
    results = (session.call(tool, **arguments) for tool, arguments in calls)
    return [{key: value for key, value in result.items() if key not in left_out} for result in results]


def main():
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder), postgres=False) as installation:
        installation.env = {"PATH": os.environ["PATH"], "PALACE_HOME": str(installation.home)}
        installation.env["PALACE_MODEL"] = "none"
        calls, token = fill(installation)
        with installation.mcp("--mode", "human") as person:
            known = {"token": token, "calls": calls, "answers": answers(person, calls)}
        installation.run("backup", FOLDER / f"{version()}.palace")
    text = json.dumps(known, indent=1, ensure_ascii=False)
    (FOLDER / f"{version()}.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
