"""The main job, with real processes only. CI also runs this on the installed wheel."""

import re

from playwright.sync_api import expect


def test_an_agent_proposes_a_person_approves_in_the_admin_and_the_agent_recalls(installation, chromium):
    with installation.serve() as server, installation.mcp() as agent, chromium.new_context() as browser:
        agent.call("store", type="decision", content="Use JWT for auth")
        assert agent.call("get_route", intent="understand authentication")["nodes"] == []

        page = browser.new_page()
        page.goto(re.search(r"http\S+", server.stdout.readline())[0])
        expect(page.get_by_role("heading", name="Use JWT for auth")).to_be_visible()
        with page.expect_response(lambda response: response.request.method == "POST"):
            # The inbox ignores a decision on a proposal that has only just appeared.
            page.get_by_role("button", name="Approve").first.click(delay=500)

        [node] = agent.call("get_route", intent="understand authentication")["nodes"]
        tool, _, id = node["fetch_ref"].split()
        assert agent.call(tool, id=id)["records"][0]["content"] == "Use JWT for auth"
        assert agent.call("resolve_action", action="coding")["action"] == "coding"
