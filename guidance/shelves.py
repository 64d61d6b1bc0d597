"""This process's copy of the notes, one shelf a project, reloaded when the database's stamp changes."""

from dataclasses import dataclass, field
from functools import cached_property

from governance import rooms
from governance.errors import Invalid
from governance.search.text import Text
from guidance import reader, registry
from guidance.models import Note, Revision, revision_of
from guidance.paths import NotePath
from guidance.problems import Problem
from guidance.registry import BrokenRegistry, Registry


@dataclass(eq=False)
class Entry:
    """One version of a note, parsed when first needed."""

    where: NotePath
    number: int
    hash: str
    text: str

    @property
    def revision(self) -> str:
        return revision_of(self.hash)

    @cached_property
    def content(self) -> reader.Content:
        return reader.read(self.where, self.text)

    @property
    def is_searched(self) -> bool:
        return self.where.type != "registry" and bool(self.content.body)

    @cached_property
    def searchable(self) -> Text:
        """What search reads. The kind leads, since it is often the best name that a note has."""
        content, kind = self.content, " ".join(registry.words(self.where.kind))
        is_named = kind in " ".join(registry.words(content.title))
        title = content.title if is_named else f"{kind}: {content.title}"
        return Text(title, "\n\n".join(filter(None, [content.description, content.body, *content.tags])))

    @cached_property
    def rooms(self) -> tuple[list[str], list[Problem]]:
        """The usable entries of its `paths:`, and what is wrong with the others."""
        usable, problems = [], []
        for glob in self.content.paths:
            try:
                usable.append(rooms.normalise(glob.lstrip("/"), field="paths"))
            except Invalid as error:
                problems.append(
                    Problem(self.where.path, "an entry of `paths:` is not used", f"It {error.problem}")
                )
        return usable, problems

    @cached_property
    def registry(self) -> Registry:
        try:
            return registry.read(self.where, self.text)
        except BrokenRegistry as error:
            return self._last_good_registry(error.problem)

    def _last_good_registry(self, broken: Problem) -> Registry:
        actions, served = {}, "none of its actions is served"
        earlier = Revision.objects.filter(note__path=self.where.path, number__lt=self.number)
        for text in earlier.order_by("-number").values_list("text", flat=True):
            try:
                actions, served = registry.read(self.where, text).actions, "its last good version is served"
                break
            except BrokenRegistry:
                continue
        return Registry(
            actions, (Problem(broken.path, f"{broken.problem}; {served}", broken.fix, broken.line),)
        )


@dataclass(frozen=True)
class Shelf:
    stamp: str | None = None
    entries: dict[NotePath, Entry] = field(default_factory=dict)
    unwritten: frozenset[NotePath] = frozenset()  # changed or deleted since their files were last seen


_shelves: dict[str, Shelf] = {}


def shelf_of(project: str, stamp: str) -> Shelf:
    shelf = _shelves.get(project) or Shelf()
    if shelf.stamp != stamp:
        shelf = _shelves[project] = _reload(project, stamp, shelf)
    return shelf


def _reload(project: str, stamp: str, old: Shelf) -> Shelf:
    entries, unwritten, changed = {}, set(), {}
    rows = Note.objects.filter(project=project).values_list("id", "type", "kind", "number", "synced", "hash")
    for id, type, kind, number, synced, hash in rows:
        where = NotePath(type, kind, project)  # type: ignore[arg-type]
        held = old.entries.get(where)
        if synced != number:
            unwritten.add(where)
        if held and (held.number, held.hash) == (number, hash):
            entries[where] = held
        elif hash:
            changed[id] = where
    for id, note in Note.objects.live().only("number", "hash", "text").in_bulk(changed).items():
        entries[changed[id]] = Entry(changed[id], note.number, note.hash, note.text)
    return Shelf(stamp, entries, frozenset(unwritten))
