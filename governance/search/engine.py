"""The model that this process searches with. Importing this module loads nothing heavy."""

import logging
import threading
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import Stemmer
from django.conf import settings

from governance.search import hub

if TYPE_CHECKING:
    from governance.search.encoder import Encoder

# Raise this with any change to passages, terms or scoring: it keys the cache and is part of route_version.
RECIPE = 1


# Fixed sentences, since one route_version must always give the same bytes.
_SWITCHED_OFF = "This is keyword search only, because PALACE_MODEL is none."
_UNAVAILABLE = "This is keyword search only, because the model could not be loaded. `palace doctor` says why."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Engine:
    encoder: "Encoder | None" = None
    problem: str = ""  # why the model could not be loaded

    @property
    def width(self) -> int:
        return self.encoder.width if self.encoder else 0

    @cached_property
    def version(self) -> str:
        """Names the model by its bytes and its output, so two copies agree wherever they are kept."""
        recipe = f"{RECIPE}-{Stemmer.version()}"
        if self.encoder:
            return f"hybrid-{recipe}-{self.encoder.fingerprint}"
        return f"keywords-{recipe}-fallback" if self.problem else f"keywords-{recipe}"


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
    engine = current()
    return "" if engine.encoder else _UNAVAILABLE if engine.problem else _SWITCHED_OFF


def _load(name: str) -> Engine:
    if name.lower() == "none":
        return Engine()
    advice = "Palace tries again when it next starts."
    try:
        weights, vocabulary = hub.locate(name)
        advice = hub.how_to_mend(name)
        from governance.search.encoder import Encoder

        return Engine(Encoder(weights, vocabulary))
    except Exception as error:  # The hub, the tokenizer and the runtime share no narrower class.
        cause = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        problem = f"The model {name} could not be loaded ({cause}). {advice}"
        logger.warning("%s", problem)
        return Engine(problem=problem)
