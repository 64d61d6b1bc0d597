"""What the queue needs to know about each kind of proposal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from governance.actors import Actor
from governance.models import Proposal


@dataclass(frozen=True)
class Preview:
    """The text that agents receive now, and would receive after approval."""

    before: str
    after: str
    binding: bool = False


class Handler(Protocol):
    def validate(self, proposal: Proposal) -> None:
        """Raise Conflict if the proposal can no longer be applied as it was made."""

    def preview(self, proposal: Proposal) -> Preview: ...

    def apply(self, actor: Actor, proposal: Proposal, edit: Mapping[str, Any]) -> None:
        """Make the change, with the reviewer's edit, and set the proposal's `target_id` and `effect`."""

    def undo(self, actor: Actor, proposal: Proposal) -> None:
        """Reverse `apply`, or raise Conflict if the target has changed since."""


_handlers: dict[str, Handler] = {}


def register(operation: str, handler: Handler) -> None:
    _handlers[operation] = handler


def handler_for(proposal: Proposal) -> Handler:
    return _handlers[proposal.operation]
