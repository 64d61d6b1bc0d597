"""Records and proposals, for a person at a terminal."""

from governance.drafts import LONG_FIELDS
from governance.results import Result
from palace import terminal


def place(item: Result) -> str:
    return ":".join(filter(None, [item["project"], item["room"]])) or item["scope"]


def show_whole(item: Result, *facts: str) -> None:
    terminal.say(" · ".join(filter(None, [item["id"], item["type"], place(item), *facts])))
    if item["title"] != item["content"].strip():
        terminal.say(item["title"])
    terminal.say(f"\n{item['content'].rstrip()}\n")
    for name in (*LONG_FIELDS[1:], "tags"):
        show_field(name, item.get(name, ""))


def show_field(name: str, value: str | list[str]) -> None:
    if value:
        terminal.say(f"{name}: {value if isinstance(value, str) else ', '.join(value)}")


def show_submission(result: Result) -> None:
    terminal.say(f"{result['id']}: {result['status']}")
    terminal.say(result.get("message") or "")
    if result.get("reason"):
        terminal.say(f"The reviewer's reason: {result['reason']}")
    if result.get("similar"):
        terminal.table(
            ["Similar record", "Title"], ((node["id"], node["title"]) for node in result["similar"])
        )
