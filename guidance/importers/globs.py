"""Turns the globs of a rule file into globs from the repository's root."""

from pathlib import PurePosixPath

EVERYTHING = ("**", "**/*")


def from_root(written: list[str], folder: PurePosixPath) -> list[str]:
    """`folder` is the one that the rule belongs to. An empty result means every file."""
    globs = [_anchored(glob, folder) for entry in written for glob in _split(entry)]
    excluded = [glob for glob in globs if glob.startswith("!")]
    if any(glob in EVERYTHING for glob in globs) and not excluded:
        return []
    if len(excluded) == len(globs) and (excluded or folder.parts):
        globs.insert(0, _anchored("**", folder))
    return list(dict.fromkeys(globs))


def are_given(written: list[str]) -> bool:
    return any(map(_split, written))


def _split(entry: str) -> list[str]:
    """At each comma outside braces. A list that was not valid YAML still has its brackets and quotes."""
    entry = entry.partition(" #")[0].strip()
    if entry.startswith("[") and entry.endswith("]"):
        entry = entry[1:-1]
    parts, start, depth = [], 0, 0
    for index, character in enumerate(entry):
        depth = max(0, depth + (character == "{") - (character == "}"))
        if character in ",\n" and not depth:
            parts.append(entry[start:index])
            start = index + 1
    globs = (part.strip().strip("\"'").replace(", ", ",") for part in [*parts, entry[start:]])
    return [glob for glob in globs if glob not in ("", "null", "~")]


def _anchored(glob: str, folder: PurePosixPath) -> str:
    if glob.startswith("!"):
        return "!" + _anchored(glob.lstrip("!"), folder)
    glob = glob.replace("\\", "/")
    # As in .gitignore, a name with no folder matches at any depth.
    if "/" not in glob.rstrip("/") and glob != "**":
        glob = f"**/{glob}"
    glob = glob.removeprefix("./").lstrip("/")
    if glob.endswith("/") or not glob:
        glob += "**"
    # A folder such as app/[id] is a name, not a pattern.
    literal = ["".join(f"[{c}]" if c in "[*?{" else c for c in part) for part in folder.parts]
    return "/".join([*literal, glob])
