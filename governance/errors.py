"""The refusals that every interface reports. A message says what to change, and never repeats a secret."""


class PalaceError(Exception):
    code = "error"


class Invalid(PalaceError):
    code = "invalid"

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field = field
        self.problem = problem


class Forbidden(PalaceError):
    code = "forbidden"


class NotFound(PalaceError):
    """Also stands for what the actor may not see, so that the two cannot be told apart."""

    code = "not_found"


class Conflict(PalaceError):
    """Someone else got there first: the item is already decided, or its target has moved on."""

    code = "conflict"


class Unavailable(PalaceError):
    """The database, the disk or the team's server cannot be used right now."""

    code = "unavailable"
