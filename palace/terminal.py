"""Readable output. Stored text is shown as text: never as markup, and never as control characters."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from governance.invisible import reveal

# In a pipe each row keeps to one line, for grep.
_UNWRAPPED = 1_000


def say(text: str) -> None:
    if text:
        print(reveal(text), flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column, usually an id, is never wrapped, so that it can be copied."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(headings):
        shown.add_column(heading, no_wrap=position == 0, overflow="fold")
    for row in rows:
        shown.add_row(*(Text(reveal("" if cell is None else str(cell))) for cell in row))
    if shown.rows:
        console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED)
        with console.capture() as drawn:
            console.print(shown)
        print("\n".join(line.rstrip() for line in drawn.get().splitlines()), flush=True)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal's standard error. Yields the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(reveal(label)), total=total)
        yield lambda done: bar.advance(task, done)
