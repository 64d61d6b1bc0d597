"""A leaked secret, recognised in whatever form Palace has kept it."""

import mmap
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

from governance import limits, screening
from governance.drafts import derive_title
from governance.errors import Invalid

Row = TypeVar("Row", bound=Model)

# Plain in YAML, markdown and globs, and no longer than the shortest secret, so that nothing outgrows a limit.
MARK = "PURGED"
ROWS_PER_QUERY = 200
# Past this, reading every row is quicker, and SQLite would refuse so long a condition.
_MOST_NEEDLES = 20
# What both databases store unescaped inside JSON, and compare alike without regard to case.
_PLAIN_RUN = re.compile(r"[!#-\[\]-~]+")
# These hold names and choices. Changing one would cut a link or move a record.
_NAMING_KEYS = frozenset(
    {"authority", "base", "id", "mode", "operation", "path", "project", "scope", "status", "subject"}
    | {"successor", "supersedes", "target_id", "type"}
)


class Secret:
    """Matches in any letter case and with any line ends, since Palace folds both in places."""

    def __init__(self, text: str) -> None:
        words = screening.storable("secret", text, max_chars=limits.QUERY_CHARS).split()
        if len("".join(words)) < len(MARK):
            raise Invalid("secret", f"must have at least {len(MARK)} characters. Include the text around it.")
        self._pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
        if self._pattern.search(MARK):
            raise Invalid("secret", "is the word that replaces a secret.")
        self._needle = _needle(text)
        self._cut_titles: dict[str, str] = {}

    def rows(self, rows: QuerySet[Row], columns: Sequence[str]) -> Iterator[Row]:
        """Those that hold the secret, or a title cut from it, in one of these columns."""
        needles = {self._needle, *map(_needle, self._cut_titles)}
        if len(needles) > _MOST_NEEDLES:
            needles = {""}
        likely = [(f"{column}__icontains", needle) for column in columns for needle in needles]
        # In batches, so that the caller can write between them.
        keys = list(rows.filter(Q(*likely, _connector=Q.OR)).order_by().values_list("pk", flat=True))
        for start in range(0, len(keys), ROWS_PER_QUERY):
            for row in rows.filter(pk__in=keys[start : start + ROWS_PER_QUERY]):
                if any(self.is_in(getattr(row, column)) for column in columns):
                    yield row

    def is_in(self, value: Any) -> bool:
        if isinstance(value, dict):
            return self.is_in([*value, *value.values()])
        if isinstance(value, list):
            return any(map(self.is_in, value))
        return isinstance(value, str) and (value in self._cut_titles or bool(self._pattern.search(value)))

    def is_in_file(self, file: Path) -> bool:
        if not file.stat().st_size:
            return False
        with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return bool(re.search(self._pattern.pattern.encode(), data, re.IGNORECASE))

    def note_title_of(self, content: str) -> None:
        """A title derived from this content can end inside the secret, and so hold its first part."""
        title, clean = derive_title(content), derive_title(self.scrub(content))
        if title != clean and not self._pattern.search(title) and not clean.startswith(title.rstrip("…")):
            self._cut_titles[title] = clean

    def scrub(self, value: Any) -> Any:
        """Text, or JSON, with the mark in the secret's place."""
        if isinstance(value, dict):
            return {key: each if key in _NAMING_KEYS else self.scrub(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.scrub(each) for each in value]
        if isinstance(value, str):
            return self._cut_titles.get(value) or self._pattern.sub(MARK, value)
        return value

    def scrub_rows(self, rows: QuerySet[Row], columns: Sequence[str]) -> None:
        for row in self.rows(rows, columns):
            for column in columns:
                setattr(row, column, self.scrub(getattr(row, column)))
            row.save(update_fields=columns)


def _needle(text: str) -> str:
    """The part by which the database narrows the search. An empty one matches every row."""
    return max(_PLAIN_RUN.findall(text), key=len, default="")
