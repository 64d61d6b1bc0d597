"""Finds the rule files among a tree's files, and says which note each one belongs in."""

import hashlib
import posixpath
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from governance.importers.sources import Tree
from governance.results import Result
from governance.working_tree import Unreadable
from guidance import paths
from guidance.importers import rules
from guidance.importers.rules import Format, Rule

_KIND_CHARS = 80


@dataclass(frozen=True)
class RuleFile:
    path: PurePosixPath
    rule: Rule

    def arguments(self) -> Result:
        """For `import_rule`."""
        rule = self.rule
        excluded = ", ".join(f"`{glob[1:]}`" for glob in rule.paths if glob.startswith("!"))
        shares_note = not rule.on_request and not rule.paths
        return {
            "source": str(self.path),
            "type": "workflow" if rule.on_request else "instruction",
            "kind": "coding" if shares_note else self._kind(),
            "content": f"This does not apply to {excluded}.\n\n{rule.body}" if excluded else rule.body,
            "description": "" if shares_note else rule.description,
            "paths": [glob for glob in rule.paths if not glob.startswith("!")],
        }

    def _kind(self) -> str:
        # Its whole path keeps a scoped rule, and its globs, out of any note that an action serves.
        words = self.rule.name if self.rule.on_request else str(self.path)
        if len(words) > _KIND_CHARS:
            words = f"{hashlib.sha256(words.encode()).hexdigest()[:8]} {words[-_KIND_CHARS:]}"
        return paths.name_from(words)


Reading = tuple[PurePosixPath, RuleFile | str | Unreadable]


def read_all(tree: Tree, files: Iterable[PurePosixPath]) -> Iterator[Reading]:
    """Each file with its rule, the reason for skipping it, or its error. A text is taken only once."""
    # Real files come first, so that they name what links to them.
    ordered = sorted(files, key=lambda path: (tree.root / path).is_symlink())
    waiting: deque[tuple[PurePosixPath, Rule | None]] = deque((path, None) for path in ordered)
    met = set(ordered)
    taken: dict[tuple[object, ...], PurePosixPath] = {}
    while waiting:
        path, includer = waiting.popleft()
        try:
            rule = _read(tree, path, includer)
        except Unreadable as error:
            yield path, error
            continue
        named = (path.parent / posixpath.expanduser(name) for name in rule.includes)
        included = [PurePosixPath(posixpath.normpath(each)) for each in named]
        waiting += ((other, rule) for other in dict.fromkeys(included) if other not in met)
        met.update(included)
        first = taken.setdefault((rule.body, rule.on_request, *rule.paths), path)
        if not rule.body:
            yield path, f"it only includes {rule.includes[0]}" if included else "it has no text of its own"
        elif first != path:
            yield path, f"it is the same as {first}"
        else:
            yield path, RuleFile(_named(tree, path, rule), rule)


def _read(tree: Tree, path: PurePosixPath, includer: Rule | None) -> Rule:
    if includer is None:
        return rules.read(tree.read(path), path, rules.format_of(path) or Format.PLAIN)
    own = rules.read(tree.read(path), path, Format.PLAIN)
    return replace(includer, body=own.body, includes=own.includes)


def _named(tree: Tree, path: PurePosixPath, rule: Rule) -> PurePosixPath:
    """A link to a rule file goes by that file's name, whichever of the two was asked for."""
    return path if rule.paths else tree.target(path)
