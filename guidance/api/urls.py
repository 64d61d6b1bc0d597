from governance.api.mirror import mirror
from guidance.tools import TOOLS

_tools = {tool.name: tool for tool in TOOLS}

urlpatterns = [
    mirror("brief/", _tools["brief"]),
    mirror("guidance/", _tools["list_guidance"]),
    mirror("guidance/actions/", _tools["list_actions"]),
    mirror("guidance/resolve/", _tools["resolve_guidance"]),
    mirror("guidance/note/", _tools["read_note"]),
    mirror("guidance/upsert/", _tools["upsert_guidance"]),
    *(mirror(f"guidance/{tool.name}/", tool) for tool in TOOLS if tool.over_mcp and tool.name != "brief"),
]
