"""What one read sees: a project's notes over the global ones, each checked against its file first."""

from collections.abc import Iterable, Sequence

from governance.actors import Actor
from governance.scopes import project_for
from guidance import binding, paths, shelves, sync
from guidance.files import ABSENT, Folder, Unreadable
from guidance.paths import LAYERS, Layer, NotePath, NoteType
from guidance.problems import Problem
from guidance.registry import Action, Registry
from guidance.shelves import Entry, Shelf


class Library:
    """Looks only at the files that are asked for, so a bundle costs the same in a vault of any size."""

    def __init__(self, actor: Actor, project: str = "") -> None:
        self.project = project_for(actor, project)
        self.projects = [self.project, ""] if self.project else [""]
        self._binding = binding.current()
        self._problems: dict[Problem, None] = {}
        self._registries: list[Entry] = []
        # Another host's answers are as right as the bound host's, and must read the same.
        if self._binding.problem not in (None, binding.ANOTHER_HOST):
            self.report([self._binding.problem])

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems)

    def report(self, problems: Iterable[Problem]) -> None:
        self._problems.update(dict.fromkeys(problems))

    def report_on(self, entries: Iterable[Entry]) -> None:
        self.report(problem for entry in entries for problem in entry.content.problems)

    def shelf(self, project: str) -> Shelf:
        return shelves.shelf_of(project, self._binding.stamp)

    def get(self, wheres: Sequence[NotePath]) -> list[Entry]:
        """Those of the notes that exist, in that order."""
        if folder := self._binding.folder:
            self._sync(folder, [where for where in wheres if self._differs(folder, where)])
        return [entry for where in wheres if (entry := self.shelf(where.project).entries.get(where))]

    def named(self, layer: Layer, kinds: Iterable[str]) -> list[Entry]:
        return self.get([NotePath(layer, kind, project) for kind in kinds for project in self.projects])

    def catch_up(self, types: Sequence[NoteType] = LAYERS, projects: Sequence[str] = ()) -> None:
        """Check every file of these types, for a read that any note could change."""
        if folder := self._binding.folder:
            sets = [NotePath(type, "", project) for project in projects or self.projects for type in types]
            self._sync(folder, [where for sample in sets for where in self._changed_beside(folder, sample)])

    def all(self) -> list[Entry]:
        """Binding notes first, and the project's before the global ones."""
        self.catch_up()
        notes = (e for p in self.projects for e in self.shelf(p).entries.values() if e.where.type in LAYERS)
        return sorted(notes, key=lambda entry: (entry.where.type, not entry.where.project, entry.where.kind))

    def registry(self) -> Registry:
        merged = Registry({})
        self._registries = self.get([paths.registry_path(project) for project in self.projects])
        for entry in reversed(self._registries):
            merged = entry.registry.over(merged) if merged.actions or merged.problems else entry.registry
        self.report(merged.problems)
        return merged

    def bundle(self, action: Action) -> list[Entry]:
        """Its instructions, the suggestions of the same kinds, then its workflows."""
        paired = self.named("instruction", action.instructions) + self.named(
            "suggestion", action.instructions
        )
        workflows = self.named("workflow", action.workflows)
        self._report_missing(action, "instruction", action.instructions, paired)
        self._report_missing(action, "workflow", action.workflows, workflows)
        return paired + workflows

    def report_shared_aliases(self, registry: Registry, of: str = "") -> None:
        for alias, ids in registry.shared_aliases.items():
            if not of or of in ids:
                listing = next(entry for entry in self._registries if entry.registry.named(alias))
                problem = f"the alias '{alias[:60]}' is claimed by both '{min(ids)}' and '{max(ids)}'"
                self.report([Problem(listing.where.path, problem, "Keep it for one of them.")])

    def _report_missing(self, action: Action, layer: Layer, kinds: Sequence[str], found: list[Entry]) -> None:
        present = {entry.where.kind for entry in found}
        for kind in (kind for kind in kinds if kind not in present):
            listing = next(
                entry
                for entry in self._registries
                if kind in getattr(entry.registry.actions.get(action.id), f"{layer}s", ())
            )
            problem = f"the action '{action.id}' lists the {layer} '{kind}', which has no note"
            fix = f"Create {NotePath(layer, kind, listing.where.project).path}, or take it off the list."
            self.report([Problem(listing.where.path, problem, fix)])

    def _changed_beside(self, folder: Folder, sample: NotePath) -> list[NotePath]:
        """The notes of one folder that were edited, added or deleted, on either side."""
        shelf = self.shelf(sample.project)
        try:
            files, unfinished = folder.notes_in(sample.folder), folder.displaced(sample.folder)
        except Unreadable as error:
            self.report([Problem(sample.folder, error.problem, error.fix)])
            return []
        gone = [
            where
            for where in (shelf.entries.keys() | shelf.unwritten) - files.keys()
            if where.type == sample.type
        ]
        changed = [where for where in files if self._differs(folder, where, files[where])]
        return sorted({*gone, *changed, *unfinished})

    def _differs(self, folder: Folder, where: NotePath, files: Sequence[str] | None = None) -> bool:
        shelf = self.shelf(where.project)
        try:
            files = folder.files(where) if files is None else files
            on_disk = folder.hash(files[0]) if files else ABSENT.hash
        except Unreadable as error:
            self.report([error.at(where, earlier=where in shelf.entries)])
            return False
        if len(files) > 1:
            problem = f"{len(files)} files have this name but for letter case or spaces, and one is read"
            self.report([Problem(where.path, problem, "Merge them into one.")])
        return on_disk != shelf.entries.get(where, ABSENT).hash or where in shelf.unwritten

    def _sync(self, folder: Folder, wheres: list[NotePath]) -> None:
        if wheres:
            self.report(sync.sync(folder, wheres))
            self._binding = binding.current()
