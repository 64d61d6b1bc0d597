"""The manual names everything that users can call or set, and its examples run."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from palace.cli import command_names
from palace.tools import TOOLS
from tests.installation import PROGRAM
from tests.support import make_repository

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_every_tool_is_documented(tool):
    manual = page("docs/mcp.md" if tool.over_mcp else "docs/rest.md")
    names = [tool.name, *(tool.offered() if tool.over_mcp else ())]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_every_command_is_documented():
    documented = set(re.findall(r"`palace ([a-z-]+)`", page("docs/commands.md")))
    assert documented == {name.replace("_", "-") for name in command_names()}


def test_every_setting_is_documented():
    sources = [
        file for package in ("palace", "guidance", "governance") for file in ROOT.glob(f"{package}/**/*.py")
    ]
    read = {name for file in sources for name in re.findall(r'"(PALACE_[A-Z_]+)"', page(file))}
    assert read == set(re.findall(r"^\| `(PALACE_[A-Z_]+)`", page("docs/commands.md"), re.MULTILINE))


@pytest.mark.parametrize("source", PAGES, ids=lambda source: source.name)
def test_every_link_leads_somewhere(source):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(source)):
        target = source.parent / path if path else source
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", page(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("README.md", ["queued"]),
        ("docs/getting-started.md", ["recall_decisions --id", "Run the type checker before you finish."]),
    ],
)
def test_the_examples_run(installation, tmp_path, name, printed):
    """`.ci/run` runs the `make` lines, which would start this suite again."""
    repository = make_repository(tmp_path / "shop")
    (repository / "AGENTS.md").write_text("Keep functions short.\n")
    env = installation.env | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    output = ""
    for line in "".join(re.findall(r"```sh\n(.*?)```", page(name), re.DOTALL)).splitlines():
        if line == "palace serve":
            installation.enter_context(installation.serve())
        elif not line.startswith("make "):
            if " ID" in line:
                line = line.replace(" ID", " " + re.search(r"(prop_\w+): proposed", output)[1])
            line = line.replace("~", str(tmp_path))
            done = subprocess.run(line, shell=True, cwd=repository, env=env, capture_output=True, text=True)
            assert done.returncode == 0, (line, done.stdout, done.stderr)
            output += done.stdout
    assert [text for text in printed if text not in output] == []
