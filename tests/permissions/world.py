"""A palace with something of every kind in the project `shop`, and the rows that say who may touch it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from governance import accounts, read_log, records, tokens
from governance.bearer import authenticate
from governance.bulk_review import approve_all
from governance.models import AuditEntry, Project, RecordType
from guidance import notes
from guidance.models import Revision
from tests.support import agent_actor, call, make_user, propose, publish
from tests.team.support import bearer

# A word in everything of the shop's, and in nothing that a caller sends.
SECRET = "zanzibar"
NOTE = "projects/shop/instructions/coding.md"
REGISTRY = f"```yaml\nschema: actions/v1\nactions:\n  deploy: {{description: {SECRET}}}\n```\n"

ADMIN = {"admin"}
REVIEWERS = {"reviewer", "shop admin", *ADMIN}
PEOPLE = {"viewer", *REVIEWERS}
PROPOSERS = {"agent", *REVIEWERS}
SHOP = {"agent", *PEOPLE}
ANY_PERSON = {"blog reviewer", *PEOPLE}
ANYONE = {"blog agent", "blog reviewer", *SHOP}
CALLERS = ["anonymous", *sorted(ANYONE)]


@dataclass(frozen=True)
class Row:
    allowed: set[str]
    # Takes the world, and makes what each attempt needs. `id`, `slug` and the like also fill in a path.
    arguments: Callable[["World"], dict]
    shows: str | None  # what an allowed read shows; None for a write


def reads(allowed, arguments=lambda world: {}, *, shows=SECRET):
    return Row(allowed, arguments, shows)


def writes(allowed, arguments):
    return Row(allowed, arguments, None)


class World:
    def __init__(self, owner):
        self.owner, self.numbers = owner, count()
        self.users = {
            "viewer": make_user("viewer", "Viewer"),
            "reviewer": make_user("reviewer", "Reviewer", ["shop"]),
            "blog reviewer": make_user("blog-reviewer", "Reviewer", ["blog"]),
            "shop admin": make_user("shop-admin", "Admin", ["shop"]),
            "admin": accounts.owner(),
        }
        made = {"agent": {"projects": ["shop"]}, "blog agent": {"projects": ["blog"]}}
        made |= {name: {"role": "human", "user": user.username} for name, user in self.users.items()}
        self.tokens = {
            name: tokens.create(owner, name="test", **given)["token"] for name, given in made.items()
        }
        self.shop_agent = authenticate(bearer(self.tokens["agent"]), "rest")
        for type in RecordType.values:
            publish(owner, f"The checkout {type} is {SECRET}", type=type, project="shop", evidence=["a.py"])
        notes.save(owner, path=NOTE, text=f"# {SECRET}\n\nCheckout is {SECRET}.\n", revision="")
        notes.save(owner, path="projects/shop/actions/registry.md", text=REGISTRY, revision="")
        self.proposal()

    def faults(self, name, row, attempt, callers=CALLERS):
        """`attempt(caller, arguments)` gives whether it was answered without an error, and the text."""
        for caller in callers:
            arguments = row.arguments(self)
            last = self.last_change()
            answered, text = attempt(caller, arguments)
            changed = self.last_change() != last
            worked = answered and changed if row.shows is None else answered and re.search(row.shows, text)
            if caller in row.allowed and not worked:
                yield f"{name}: {caller} was refused: {text[:200]}"
            elif caller not in row.allowed and (worked or changed):
                yield f"{name}: {caller} was allowed"
            elif caller not in SHOP and SECRET in text:
                yield f"{name}: {caller} saw the shop's text"

    def last_change(self):
        return AuditEntry.objects.filter(returned__isnull=True).latest("id").id

    def text(self):
        return f"Fact {next(self.numbers)}"

    def name(self):
        return f"name-{next(self.numbers)}"

    def fact(self, **more):
        return {"type": "decision", "content": self.text(), "project": "shop", **more}

    def record(self, **more):
        return publish(self.owner, f"{self.text()} of {SECRET}", project="shop", **more)

    def edited_record(self):
        return records.edit(self.owner, id=self.record(), changes={"content": self.text()}).id

    def retired_record(self):
        return records.retire(self.owner, id=self.record()).id

    def finding(self):
        """The arguments that mark a record as stale."""
        pins = json.dumps({"a.py": {"stale": "vanished", "found": None}})
        return {"id": self.record(evidence=["a.py"]), "version": 1, "pins": pins}

    def stale_record(self):
        return call(self.owner, "mark_record", **self.finding())["id"]

    def proposal(self, project="shop"):
        text = f"{self.text()} of {SECRET}" if project else self.text()
        # Not even its own proposer gets its text back.
        return propose(replace(self.shop_agent, project=project), text)

    def approval(self):
        [outcome] = approve_all(self.owner, ids=[self.proposal()])
        return outcome

    def note(self):
        """One with two revisions."""
        path, revision = f"projects/shop/suggestions/{self.name()}.md", ""
        for _ in range(2):
            revision = notes.save(self.owner, path=path, text=f"{self.text()}\n", revision=revision).revision
        return {"path": path, "revision": revision}

    def automatic_change(self):
        notes.set_auto_apply(self.owner, project="shop", enabled=True)
        kind = self.name()
        call(
            self.shop_agent,
            "upsert_guidance",
            type="suggestion",
            kind=kind,
            content=SECRET,
            scope="project",
        )
        notes.set_auto_apply(self.owner, project="shop", enabled=False)
        return Revision.objects.awaiting_review().latest("id").id

    def question(self):
        read_log.log(agent_actor(), "recall", query=f"{self.text()} {SECRET}?", project="shop", returned=[])
        read_log.flush()
        return AuditEntry.objects.filter(missed=True).latest("id").id

    def unclaimed_remote(self):
        Project.objects.update(identity="")
        return "example.org/team/shop"

    def user(self):
        return make_user(self.name(), "Viewer").id

    def token(self):
        return tokens.create(self.owner, name="spare")["id"]
