"""One of a client's files in the repository."""

import codecs
import difflib
from pathlib import Path
from typing import Any

from governance import files, limits, working_tree
from governance.errors import PalaceError
from palace.clients import jsonc, toml

Settings = dict[str, Any]


class BadConfig(PalaceError):
    code = "bad_config"

    def __init__(self, name: str, problem: object) -> None:
        super().__init__(f"{name} cannot be used: {problem}. It was left alone; mend it and try again.")


class ConfigFile:
    """`put` values, then `save`. Whatever was not changed keeps its comments and layout."""

    def __init__(self, root: Path, name: str) -> None:
        self.name, self.path = name, root / name
        self._format = toml if name.endswith(".toml") else jsonc
        try:
            working_tree.inside(root, self.path)
            held = working_tree.read_bytes(root, self.path, limits.TEXT_BYTES) if self.path.exists() else b""
            self._text = held.decode("utf-8-sig")
            self.settings: Settings = self._format.loads(self._text)
        except UnicodeDecodeError:
            raise BadConfig(name, "it is not UTF-8") from None
        except (working_tree.Unreadable, ValueError, RecursionError) as error:
            raise BadConfig(name, error) from None
        if not isinstance(self.settings, dict):
            raise BadConfig(name, "it is not a JSON object")
        self._mark = codecs.BOM_UTF8 if held.startswith(codecs.BOM_UTF8) else b""

    def get(self, *keys: str, default: Any) -> Any:
        """The value under these keys, which must be of the default's type."""
        *parents, key = keys
        value = (self.get(*parents, default={}) if parents else self.settings).get(key, default)
        if not isinstance(value, type(default)):
            shape = "a list" if isinstance(default, list) else "a set of keys and values"
            raise BadConfig(self.name, f"{'.'.join(keys)} is not {shape}")
        return value

    def put(self, *keys: str, value: Any) -> None:
        """An empty value removes its key, and with it each parent that held nothing else."""
        *parents, key = keys
        parent = self.get(*parents, default={}) if parents else self.settings
        if (parent.get(key) or None) == (value or None):
            return
        changed = parent | {key: value} if value else {name: parent[name] for name in parent if name != key}
        if parents:
            self.put(*parents, value=changed)
        else:
            self.settings = changed

    def diff(self) -> str:
        old, new = self._text.splitlines(), self._edited().splitlines()
        return "\n".join(difflib.unified_diff(old, new, self.name, self.name, lineterm=""))

    def save(self) -> None:
        text = self._edited()
        if text == self._text:
            return
        if text.strip() in ("", "{}") and not self.path.is_symlink():
            self.path.unlink()
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with files.replacing(self.path) as stream:
            stream.write(self._mark + text.encode())

    def _edited(self) -> str:
        if self.settings == self._format.loads(self._text):
            return self._text
        try:
            return str(self._format.rewrite(self._text, self.settings))
        except ValueError as error:
            raise BadConfig(self.name, error) from None
