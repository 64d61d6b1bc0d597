import io
import json
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass

import pytest
from django.core.management import call_command

from governance.models import Authority, Record
from tests.support import agent_actor, git, make_repository


@dataclass
class Done:
    code: object
    output: str

    @property
    def data(self):
        return json.loads(self.output)

    @property
    def outcomes(self):
        return {item.get("line", item["path"]): item["outcome"] for item in self.data["items"]}

    def item(self, path):
        return next(item for item in self.data["items"] if item["path"].endswith(path))


class Shop:
    """The repository of the project `shop`, and the commands that a person runs in it, in this process."""

    def __init__(self, root):
        self.root = make_repository(root, "https://example.org/acme/shop.git")
        self.agent = agent_actor("shop")

    def write(self, name, text):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def git(self, *arguments):
        git(self.root, *arguments)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Change")

    def run(self, *arguments):
        code = 0
        with chdir(self.root), redirect_stdout(io.StringIO()) as output:
            try:
                call_command(*map(str, arguments))
            except SystemExit as stop:
                code = stop.code
        return Done(code, output.getvalue())

    def take(self, *options, path="."):
        return self.run("import", path, "--json", *options)

    def live(self):
        return sorted(Record.objects.filter(authority=Authority.APPROVED).values_list("title", flat=True))


@pytest.fixture
def shop(transactional_db, palace, settings, tmp_path):
    settings.PALACE_MODEL = "none"
    return Shop(tmp_path / "shop")
