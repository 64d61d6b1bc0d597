"""No order of file edits, approvals and crashes loses a version.

A tracer stops the real code at a chosen line of the sync, and there either dies or lets an editor save.
"""

import itertools
import sys
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from governance import review
from governance.models import Proposal
from guidance import files, sync
from guidance.models import Note
from tests.guidance.support import bodies, upsert
from tests.support import call

# Where files and the database are changed. The rest only looks.
TRACED = {
    function.__code__
    for function in (sync.sync, sync._take_in, sync._rescue_displaced, files.Folder.write, files.Folder._put)
}
WAYS_TO_SAVE = ["in place", "rename", "delete"]
numbers = itertools.count()


class Crash(BaseException):
    pass


@contextmanager
def at_line(count, act):
    lines = itertools.count()

    def trace(frame, event, argument):
        if frame.f_code not in TRACED:
            return None
        if event == "line" and next(lines) == count:
            act()
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        with suppress(Crash):
            yield lines
    finally:
        sys.settrace(previous)


class Scene:
    """One note, with an editor and a reviewer at work on it."""

    def __init__(self, vault, agent, owner):
        self.agent, self.owner, self.kind = agent, owner, f"note-{next(numbers)}"
        self.path = f"projects/{self.kind}/instructions/{self.kind}.md"
        self.file = vault.root / self.path
        self.file.parent.mkdir(parents=True)
        registry = f"```yaml\nactions:\n  scene: {{instructions: [{self.kind}]}}\n```"
        vault.write(f"projects/{self.kind}/actions/registry.md", registry)
        self.saved, self.proposed = set(), {}

    def happen(self, what):
        if what == "crash":
            raise Crash
        # What the editor itself saves over, Palace may never have had the chance to see.
        with suppress(FileNotFoundError):
            self.saved.discard(self.file.read_text())
        if what == "delete":
            self.file.unlink(missing_ok=True)
            return
        self.last_saved = f"Saved {next(numbers)}.\n"
        self.saved.add(self.last_saved)
        target = self.file.with_name("next") if what == "rename" else self.file
        target.write_text(self.last_saved)
        target.replace(self.file)

    def approve(self, line=-1, what=""):
        text = f"Proposed {next(numbers)}."
        id = upsert(self.agent, text, kind=self.kind, scope="project", project=self.kind)["id"]
        self.proposed[id] = text
        with at_line(line, lambda: self.happen(what)) as lines:
            review.approve(self.owner, id=id)
        return next(lines)

    def read(self, line=-1, what=""):
        with at_line(line, lambda: self.happen(what)):
            return call(self.agent, "resolve_action", action="scene", project=self.kind)

    def check(self):
        self.read()
        served = bodies(self.read())
        note = Note.objects.filter(path=self.path).first()
        texts = list(note.revisions.values_list("text", flat=True)) if note else []
        assert self.saved <= set(texts)
        for id, text in self.proposed.items():
            assert (text in "".join(texts)) == (Proposal.objects.get(id=id).status == "approved")
        call(self.agent, "list_guidance", project=self.kind)
        assert {file.name for file in self.file.parent.iterdir()} <= {self.file.name}
        assert served == ([self.file.read_text().strip()] if self.file.exists() else [])


@pytest.mark.parametrize("what", ["crash", *WAYS_TO_SAVE])
@pytest.mark.parametrize("exists", [True, False])
def test_an_approval_interrupted_at_any_line(vault, agent, owner, what, exists):
    for line in itertools.count():
        scene = Scene(vault, agent, owner)
        if exists:
            scene.happen("rename")
        lines = scene.approve(line, what)
        scene.check()
        if lines <= line:
            break
        if what == "crash" and Proposal.objects.filter(id__in=scene.proposed, status="approved").exists():
            assert "Proposed" in scene.file.read_text()
        if what in ("in place", "rename"):
            assert scene.file.read_text().startswith(scene.last_saved)
    assert line > 30


STEPS = st.tuples(
    st.sampled_from(["approve", "approve", "read", "save"]),
    st.integers(0, 100),
    st.sampled_from(["crash", "crash", *WAYS_TO_SAVE]),
)


@given(steps=st.lists(STEPS, min_size=2, max_size=7))
@settings(max_examples=80)
def test_no_interleaving_loses_a_version(vault, agent, owner, steps):
    scene = Scene(vault, agent, owner)
    for step, line, what in steps:
        if step != "save":
            getattr(scene, step)(line, what)
        elif what != "crash":
            scene.happen(what)
    scene.check()
