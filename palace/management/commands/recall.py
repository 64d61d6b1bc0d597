from governance.results import Result
from palace import terminal
from palace.management import showing
from palace.management.base import ToolCommand


class Command(ToolCommand):
    help = "Read approved records, by query or id, or list them."
    tool = "recall"
    positional = "query"

    def show(self, result: Result) -> None:
        records = result["records"]
        if len(records) == 1:
            showing.show_whole(
                records[0], "stale" if records[0].get("stale") else "", records[0].get("fetch_ref", "")
            )
        else:
            terminal.table(
                ["Id", "Score", "Scope", "Title"],
                ((item["id"], item.get("score"), showing.place(item), item["title"]) for item in records),
            )
        terminal.say(result["message"])
