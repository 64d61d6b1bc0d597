"""Pins evidence that cites code to that code's content."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any


def pin(repository: Path | None, evidence: Sequence[str]) -> dict[str, Any]:
    return {}
