from governance.models import Operation, Status
from governance.results import Result
from palace import terminal
from palace.access import Access
from palace.management import showing
from palace.management.base import Options, ToolCommand


class Command(ToolCommand):
    help = "List proposals, or show one whole."
    tool = "list_proposals"
    positional = "id"
    defaults = {"limit": 5_000}

    def run(self, options: Options) -> None:
        palace, arguments = self.access(), self.arguments(options)
        if "id" in arguments and options["json"]:
            self.report(palace.call(self.tool, arguments), options)
        elif "id" in arguments:
            parts = self._all_pages(palace, arguments)["proposals"]
            for part in parts:
                showing.show_whole(part, _request(part), part["status"], f"by {part['proposer']}")
            _show_effect(palace, parts[0])
        else:
            self.report(self._all_pages(palace, arguments), options)

    def show(self, result: Result) -> None:
        terminal.table(
            ["Id", "Status", "Asks to", "Scope", "Proposer", "Title"], map(_row, result["proposals"])
        )
        terminal.say(result["message"])

    def _all_pages(self, palace: Access, arguments: Options) -> Result:
        """A terminal is not bound by the size limit of one result."""
        page = palace.call(self.tool, arguments)
        items = page["proposals"]
        while page["omitted"] and (wanted := arguments["limit"] - len(items)):
            page = palace.call(self.tool, arguments | {"offset": page["next_offset"], "limit": wanted})
            items += page["proposals"]
        return page | {"proposals": items}


def _show_effect(palace: Access, proposal: Result) -> None:
    """All else that an approval would write, and the record that it would take away."""
    if proposal["operation"] == Operation.EDIT_NOTE:
        for name, value in {
            "mode": proposal["mode"],
            "section": proposal["section"],
            **proposal["fields"],
        }.items():
            showing.show_field(name, value)
    elif proposal["subject"] and proposal["status"] == Status.PROPOSED:
        found = palace.call("recall", {"id": proposal["subject"]})
        for record in found["records"]:
            terminal.say("Agents would no longer receive:")
            showing.show_whole(record)
        terminal.say(found["message"])


def _row(item: Result) -> list[str]:
    return [item["id"], item["status"], _request(item), showing.place(item), item["proposer"], item["title"]]


def _request(item: Result) -> str:
    return f"{item['operation'].replace('_', ' ')} {item['subject'] or item['type']}"
