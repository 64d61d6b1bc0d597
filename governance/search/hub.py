"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import os
from pathlib import Path

WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
VOCABULARY = "tokenizer.json"
PATIENCE_SECONDS = 3


def locate(name: str) -> tuple[Path, Path]:
    """The weights and the vocabulary. The network is used only if they are not on this machine."""
    folder = Path(name).expanduser()
    # A relative name always means the hub: the working directory may be a stranger's repository.
    files = _files_in(folder) if folder.is_absolute() else _files_in_cache(name) or _files_in(_download(name))
    if files is None:
        raise FileNotFoundError(f"it needs {VOCABULARY} and one of {', '.join(WEIGHTS)}")
    return files


def how_to_mend(name: str) -> str:
    """For a model whose files are there, but do not load."""
    if Path(name).expanduser().is_absolute():
        return f"If its {VOCABULARY} or its .onnx file is damaged, replace that, and restart Palace."
    return f"If it is damaged, delete the folder {_cache_folder(name)}. The next start downloads it."


def _files_in(folder: Path) -> tuple[Path, Path] | None:
    for weights in WEIGHTS:
        if (folder / weights).is_file() and (folder / VOCABULARY).is_file():
            return folder / weights, folder / VOCABULARY
    return None


def _cache_folder(name: str) -> Path:
    """Reads the cache's documented layout, since importing the hub's client would slow every start."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    return cache / f"models--{name.replace('/', '--')}"


def _files_in_cache(name: str) -> tuple[Path, Path] | None:
    repository = _cache_folder(name)
    head = repository / "refs" / "main"
    return _files_in(repository / "snapshots" / head.read_text().strip()) if head.is_file() else None


def _download(name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    # A download retries for a long time, so first ask once whether the hub answers at all.
    get_hf_file_metadata(hf_hub_url(name, VOCABULARY), timeout=PATIENCE_SECONDS)
    for weights in WEIGHTS:
        try:
            hf_hub_download(name, weights)
        except EntryNotFoundError:
            continue
        break
    return Path(hf_hub_download(name, VOCABULARY)).parent
