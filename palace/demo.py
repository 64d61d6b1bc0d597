"""A small example to try review on. It all lies in one project, so no real repository's agent reads it."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from governance import storing
from governance.actors import Actor, Role
from governance.errors import Conflict
from governance.models import Proposal, Record
from governance.results import Result
from governance.transactions import writing
from guidance import proposing, vault
from guidance.models import Revision, Source

PROJECT = "demo-shop"

# It approves only the fixed text beside this file, so an agent's shell may run it.
_AUTHOR = Actor(
    name="demo", role=Role.REVIEWER, interface="cli", project=PROJECT, projects=frozenset({PROJECT})
)


def fill() -> Result:
    example = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    vault.sync_all(_AUTHOR)
    with writing():
        _require_empty()
        for record in example["records"]:
            storing.publish(_AUTHOR, storing.check(_AUTHOR, record))
        for note in example["notes"]:
            proposing.upsert_guidance(_AUTHOR, **note)
        for proposal in example["proposals"]:
            for _ in range(proposal.get("sightings", 1)):
                _propose(replace(_AUTHOR, name=f"agent:{proposal['by']}", role=Role.AGENT), proposal)
    return {"project": PROJECT, **{kind: len(items) for kind, items in example.items()}}


def _require_empty() -> None:
    if (
        Record.objects.exists()
        or Proposal.objects.exists()
        or Revision.objects.exclude(source=Source.STARTER).exists()
    ):
        raise Conflict(
            "This palace is not empty, so nothing was added. "
            "To try the demo beside it, set PALACE_HOME to a new folder."
        )


def _propose(agent: Actor, proposal: dict[str, Any]) -> None:
    if "upsert_guidance" in proposal:
        proposing.upsert_guidance(agent, **proposal["upsert_guidance"])
    elif "flags" in proposal:
        storing.flag_record(agent, id=_record_starting(proposal["flags"]), reason=proposal["reason"])
    else:
        arguments = proposal["store"]
        if "supersedes" in proposal:
            arguments["supersedes"] = _record_starting(proposal["supersedes"])
        storing.propose(agent, storing.check(agent, arguments))


def _record_starting(words: str) -> str:
    return Record.objects.get(content__startswith=words).id
