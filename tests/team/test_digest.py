import json
import re

from tests.team.support import receiver

HOSTILE = "<!channel> @everyone `*urgent*` <https://evil.example|click> & [go](https://evil.example)"


def test_the_digest_reaches_a_webhook_as_text(team):
    robot = team.rest(team.agent_token)
    for title in HOSTILE, "Second", "Third":
        robot.post(
            "proposals/", json={"type": "learning", "content": title, "title": title, "project": "chat"}
        )

    with receiver() as slack:
        printed = team.installation.run("digest", "--project", "chat", "--limit", 2, "--webhook", slack.url)
        quiet = team.installation.run("digest", "--project", "quiet", env={"PALACE_WEBHOOK": slack.url})

    assert re.match(
        r"3 proposals wait for review, the oldest for (under a|\d+) minutes?: http", printed.stdout
    )
    assert HOSTILE in printed.stdout
    assert quiet.stdout == "Nothing waits for review.\n"
    [(_, body)] = slack.requests
    _, first, second, more = json.loads(body)["text"].splitlines()
    assert "`&lt;!channel&gt; @\u200beveryone '*urgent*'" in first
    assert (first.count("`"), "<" in first, "https://" in first) == (2, False, False)
    assert ("Second" in second, more) == (True, "…and 1 more.")


def test_a_failing_webhook_fails_the_command_without_showing_its_address(team):
    team.rest(team.agent_token).post(
        "proposals/", json={"type": "learning", "content": "A", "project": "hook"}
    )
    with receiver(404) as gone:
        failed = team.installation.run("digest", "--webhook", f"{gone.url}/T0/secret", check=False)
    assert (failed.returncode, "404" in failed.stderr, "secret" in failed.stderr) == (1, True, False)
