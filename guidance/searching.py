"""Search within guidance, on the same engine as knowledge. Importing this loads numpy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from governance.search import engine, words
from governance.search.index import Index
from governance.search.text import Text
from guidance.library import Library
from guidance.paths import Layer, NotePath
from guidance.shelves import Entry, Shelf

_MOST_HITS = 3
# Each hit is a whole note, so one that trails the best by far costs an agent more than it gives.
_CLOSE_TO_BEST = 0.8


@dataclass(frozen=True)
class _View:
    projects: tuple[str, ...]
    layers: tuple[Layer, ...]

    def __call__(self, shelf: tuple[str, str]) -> bool:
        return shelf[0] in self.projects and shelf[1] in self.layers


class _Catalog:
    """The notes of the projects that have been asked about."""

    def __init__(self) -> None:
        self.index = Index(self._texts)
        self.entries: dict[str, Entry] = {}
        self._shelves: dict[str, Shelf] = {}

    def catch_up(self, library: Library) -> None:
        """For `index.reading`, which holds the lock."""
        for project in library.projects:
            self._catch_up(project, library.shelf(project))

    def _catch_up(self, project: str, shelf: Shelf) -> None:
        old = self._shelves.get(project) or Shelf()
        if shelf is old:
            return
        gone = [where.path for where, entry in old.entries.items() if shelf.entries.get(where) is not entry]
        self.index.drop(gone)
        for path in gone:
            self.entries.pop(path, None)
        new = [entry for where, entry in shelf.entries.items() if old.entries.get(where) is not entry]
        new = [entry for entry in new if entry.is_searched]
        self.entries.update((entry.where.path, entry) for entry in new)
        self.index.put((it.where.path, it.searchable.digest, (project, it.where.type)) for it in new)
        self._shelves[project] = shelf

    def _texts(self, keys: Sequence[str]) -> Mapping[str, Text]:
        return {key: entry.searchable for key in keys if (entry := self.entries.get(key))}


_catalog = _Catalog()


def search(library: Library, layers: Sequence[Layer], query: str) -> tuple[list[Entry], str]:
    """The best notes, each with its project or global twin, and what else to tell the agent."""
    library.catch_up(layers)
    view = _View(tuple(library.projects), tuple(layers))
    with _catalog.index.reading(view, lambda: _catalog.catch_up(library)):
        ranking = _catalog.index.search(query, sees=view, limit=_MOST_HITS)
        hits = {_catalog.entries[hit.key]: hit for hit in ranking.hits}
    best = [
        entry.where
        for entry, hit in hits.items()
        if hit.score >= _CLOSE_TO_BEST * ranking.hits[0].score
        # A weak match among records is a hint. Among rules it would be process that nobody set.
        and (not ranking.weak or _has_most_words(entry.searchable.passage(hit.span), query))
    ]
    twins = (NotePath(where.type, where.kind, project) for where in best for project in library.projects)
    nearest = f"The nearest note, a weak match, is {ranking.hits[0].key}." if hits and not best else ""
    return library.get(list(dict.fromkeys(twins))), f"{nearest} {engine.notice()}".strip()


def _has_most_words(passage: str, query: str) -> bool:
    asked = set(words.terms(query))
    return 2 * len(asked.intersection(words.terms(passage))) > len(asked)
