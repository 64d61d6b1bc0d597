"""What `palace --help` prints."""

from importlib import import_module

GROUPS = {
    "Set up": ["serve", "login", "connect", "import", "demo"],
    "Review": ["proposals", "approve", "reject", "undo", "digest"],
    "Read and write knowledge": ["route", "recall", "store", "store-direct", "flag", "status"],
    "Read and write guidance": [
        "brief",
        "resolve-action",
        "resolve-guidance",
        "list-actions",
        "list-guidance",
        "read-note",
        "upsert-guidance",
        "vault",
    ],
    "Look after the palace": ["doctor", "verify", "export", "token", "backup", "restore", "purge"],
    "Started by a coding agent": ["mcp", "hook"],
}
_CLOSING = """
`propose` is the same as `store`. `recall-decisions`, `recall-learnings`, `recall-fragments`
and `recall-postmortems` are `recall` for one type.

Run `palace COMMAND --help` for a command's options."""


def text() -> str:
    lines = ["usage: palace COMMAND [options]", "", "Agents propose, people approve, every agent recalls."]
    for heading, names in GROUPS.items():
        lines += ["", f"{heading}:", *(f"  {name:<18}{_summary(name)}" for name in names)]
    return "\n".join([*lines, _CLOSING])


def _summary(name: str) -> str:
    command = import_module(f"palace.management.commands.{name.replace('-', '_')}").Command
    return str(command.help).split(". ")[0].rstrip(".")
