"""The model that this process searches with. Importing this module loads nothing heavy."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings

from governance.search import hub

if TYPE_CHECKING:
    from governance.search.encoder import Encoder

# Raise this with any change to passages, terms or scoring: it keys the cache and is part of route_version.
RECIPE = 1


@dataclass(frozen=True)
class Engine:
    encoder: "Encoder | None"
    notice: str = ""

    @property
    def width(self) -> int:
        return self.encoder.width if self.encoder else 0

    @property
    def version(self) -> str:
        """Names the model by its bytes and its output, so two copies agree wherever they are kept."""
        return f"hybrid-{RECIPE}-{self.encoder.fingerprint}" if self.encoder else f"keywords-{RECIPE}"


_engines: dict[str, Engine] = {}
_loading = threading.Lock()


def current() -> Engine:
    """Waits for the model, or for the news that it cannot be had."""
    name = settings.PALACE_MODEL
    with _loading:
        if name not in _engines:
            _engines[name] = _load(name)
        return _engines[name]


def warm_up() -> None:
    threading.Thread(target=current, name="load-model", daemon=True).start()


def route_version() -> str:
    return current().version


def notice() -> str:
    """Empty, unless search runs on keywords only."""
    return current().notice


def _load(name: str) -> Engine:
    if name.lower() == "none":
        return Engine(None, "This is keyword search only, because PALACE_MODEL is none.")
    try:
        files = hub.locate(name)
        from governance.search.encoder import Encoder

        return Engine(Encoder(*files))
    except Exception as error:  # The hub, the tokenizer and the runtime share no narrower class.
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        return Engine(
            None,
            f"This is keyword search only, because the model {name} could not be loaded ({cause}). "
            "Palace tries again when it next starts.",
        )
