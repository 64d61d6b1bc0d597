from tests.support import call

CODING = "instructions/global/coding.md"
REGISTRY = "actions/registry.md"


def bodies(result):
    return [note["body"] for note in result["notes"] if note["body"]]


def coding_rules(actor, **arguments):
    return bodies(call(actor, "resolve_action", action="coding", **arguments))


def upsert(actor, content="", **arguments):
    defaults = {"type": "instruction", "kind": "coding", "scope": "global", "content": content}
    return call(actor, "upsert_guidance", **defaults | arguments)


def paths_of(result):
    return [note["path"] for note in result["notes"]]


def problems_of(result):
    return " ".join(problem["message"] for problem in result["problems"])
