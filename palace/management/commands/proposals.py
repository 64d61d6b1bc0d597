from governance.results import Result
from palace import terminal
from palace.management import showing
from palace.management.base import Options, ToolCommand


class Command(ToolCommand):
    help = "List proposals, or show one whole. Without --limit, the list is complete."
    tool = "list_proposals"
    positional = "id"

    def run(self, options: Options) -> None:
        palace, arguments = self.access(), self.arguments(options)
        pages = [palace.call(self.tool, arguments)]
        while pages[-1]["omitted"] and not options["limit"] and not (options["json"] and "id" in arguments):
            pages.append(palace.call(self.tool, arguments | {"offset": pages[-1]["next_offset"]}))
        result = pages[-1] | {"proposals": [item for page in pages for item in page["proposals"]]}
        if "id" in arguments and not options["json"]:
            for part in result["proposals"]:
                showing.show_whole(part, _request(part), part["status"], f"by {part['proposer']}")
        else:
            self.report(result, options)

    def show(self, result: Result) -> None:
        terminal.table(
            ["Id", "Status", "Asks to", "Scope", "Proposer", "Title"],
            (
                (
                    item["id"],
                    item["status"],
                    _request(item),
                    showing.place(item),
                    item["proposer"],
                    item["title"],
                )
                for item in result["proposals"]
            ),
        )
        terminal.say(result["message"])


def _request(item: Result) -> str:
    return f"{item['operation'].replace('_', ' ')} {item['subject'] or item['type']}"
