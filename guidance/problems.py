"""Something wrong in the vault, in words that an agent can pass on and a person can act on."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Problem:
    path: str
    problem: str
    fix: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}. {self.fix}"

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def as_json(self) -> dict[str, Any]:
        return {"path": self.path, "line": self.line, "message": str(self)}
