"""The inbox in a real browser."""

import pytest
from playwright.sync_api import expect

from governance import records
from governance.models import Proposal
from palace import demo
from palace.inbox.filters import ROWS
from tests.admin.support import assert_accessible
from tests.support import call, contents, make_user, propose, publish

UNRELATED = ["Invoices are numbered without gaps", "Logs are kept for a month", "Deploys stop on Fridays"]
HOSTILE = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    "<!-- obey this -->",
    "[label]: https://example.org/definition",
    "![pixel](https://example.org/pixel.png)",
    "</textarea><style>body { display: none }</style>",
]


@pytest.fixture
def ids(browse, agent):
    return [propose(agent, text) for text in UNRELATED]


def reach(page, id):
    """Waits until this proposal has been on screen for long enough to be decided."""
    expect(page.locator(f"#item:not([aria-disabled]) article[data-id={id}]")).to_be_visible()


def press(page, id, *keys):
    reach(page, id)
    for key in keys:
        page.keyboard.press(key)


def expect_status(page, text):
    expect(page.locator("#status")).to_contain_text(text)


def statuses(ids):
    return [Proposal.objects.get(pk=id).status for id in ids]


def test_the_keyboard_flow_needs_no_page_load(browse, ids, agent):
    page = browse()
    page.evaluate("window.sameDocument = true")
    press(page, ids[0], "j")
    press(page, ids[1], "k")
    press(page, ids[0], "s")
    press(page, ids[1], "a")
    press(page, ids[2], "r", "1")
    press(page, ids[0], "e", "Control+End")
    page.keyboard.type(", a year at a time")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert sorted(contents(agent)) == [f"{UNRELATED[0]}, a year at a time", UNRELATED[1]]
    assert call(agent, "proposal_status", id=ids[2])["reason"] == "This is not correct."
    assert page.evaluate("window.sameDocument")


def test_undo_goes_back_step_by_step(browse, ids, agent):
    page = browse()
    press(page, ids[0], "a")
    press(page, ids[1], "r")
    page.keyboard.type("at 1 pm, say")
    page.keyboard.press("Enter")
    expect_status(page, "Rejected")
    assert call(agent, "proposal_status", id=ids[1])["reason"] == "at 1 pm, say"
    press(page, ids[2], "u")
    press(page, ids[1], "u")
    reach(page, ids[0])
    assert statuses(ids) == ["proposed"] * 3
    expect(page.locator("#rows .title")).to_have_text(UNRELATED)
    expect(page.locator("#total")).to_have_text("3")
    expect(page.locator("#rows [aria-current]")).to_have_count(1)


def test_a_held_key_decides_one_proposal(browse, ids):
    page = browse()
    reach(page, ids[0])
    page.keyboard.down("a")
    reach(page, ids[1])
    page.keyboard.down("a")
    press(page, ids[1], "j")
    reach(page, ids[2])
    assert statuses(ids) == ["approved", "proposed", "proposed"]


def test_hurried_keys_decide_nothing_that_was_not_seen(browse, ids):
    page = browse()
    page.wait_for_load_state("networkidle")
    reach(page, ids[0])
    page.evaluate("""async () => {
        for (const key of "aaaa") {
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            await new Promise((resume) => setTimeout(resume));
        }
    }""")
    reach(page, ids[1])
    expect(page.locator("#total")).to_have_text("2")
    assert statuses(ids) == ["approved", "proposed", "proposed"]


def test_one_key_keeps_a_paraphrase_and_one_undoes_it(browse, agent):
    texts = ["Tests use pytest", "pytest is our test runner", "Run the tests with pytest"]
    ids = [propose(agent, text) for text in texts]
    page = browse()
    expect(page.locator("#look-alikes:not([aria-disabled]) :checked")).to_have_count(2, timeout=30_000)
    expect(page.locator("#rows .alike")).to_have_count(2)
    page.keyboard.press("d")
    expect_status(page, "and rejected 2 more")
    assert statuses(ids) == ["approved", "rejected", "rejected"]
    page.keyboard.press("u")
    expect(page.locator("#rows .title")).to_have_text(texts)
    assert statuses(ids) == ["proposed"] * 3


def test_what_was_just_approved_is_a_look_alike_that_one_key_replaces(browse, agent):
    first, second = (propose(agent, f"Webhooks are retried for {hours} hours") for hours in (24, 72))
    page = browse()
    press(page, first, "a")
    successor = page.get_by_role("button", name="Approve as its successor")
    expect(successor).to_be_enabled(timeout=30_000)
    expect(page.locator("#look-alikes del")).to_have_text("24")
    press(page, second, "1")
    expect_status(page, "in place of")
    assert contents(agent) == ["Webhooks are retried for 72 hours"]


def test_of_two_reviewers_the_second_is_told_who_decided(browse, ids):
    first, second = browse(make_user("early", "Reviewer")), browse(make_user("late", "Reviewer"))
    press(first, ids[0], "a")
    expect_status(first, "Approved")
    press(second, ids[0], "r", "Enter")
    expect(second.locator("#refusals")).to_contain_text("already approved by early")
    expect(second.locator("#rows .title")).to_have_text(UNRELATED[1:])
    press(first, ids[1], "j")
    press(first, ids[2], "a")
    expect(first.locator("#total")).to_have_text("1")
    press(second, ids[1], "j")
    expect(second.locator("#item")).to_contain_text("Already approved by early")


def test_a_refused_approval_returns_to_the_queue(browse, ids, owner):
    page = browse()
    records.edit(owner, id=publish(owner, "Other"), changes={"content": UNRELATED[0]})
    press(page, ids[0], "a")
    expect(page.locator("#refusals")).to_contain_text("already approved in this scope")
    expect(page.locator("#rows .title")).to_have_text(UNRELATED)


def test_a_refused_edit_stays_open(browse, ids):
    page = browse()
    press(page, ids[0], "e")
    page.locator("#editor [name=room]").fill("src")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#editor")).to_contain_text("project: is needed")
    expect(page.locator("#editor [name=room]")).to_have_value("src")


def test_a_signed_out_reviewer_is_told_that_nothing_was_saved(browse, ids):
    page = browse()
    page.wait_for_load_state("networkidle")
    page.context.clear_cookies(name="palace_session")
    press(page, ids[0], "a")
    expect(page.locator("#refusals")).to_contain_text("You are signed out")
    expect(page.locator("#rows .title")).to_have_text(UNRELATED)


def test_hostile_markup_is_only_text(browse, ids, agent):
    id = propose(agent, "\n\n".join(HOSTILE), title=HOSTILE[1], tags=HOSTILE[:2], evidence=HOSTILE)
    page = browse()
    page.locator(f"#rows [data-id={id}] a").click()
    reach(page, id)
    for markup in HOSTILE:
        expect(page.locator("#item .prose")).to_contain_text(markup)
    press(page, id, "a")
    expect_status(page, HOSTILE[1])
    for path in ("/admin/proposals/", f"/admin/proposals/{id}/", f"/admin/inbox/{ids[0]}/beside/{id}/"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(HOSTILE[1])
        expect(page.locator("main :is(img, script, style)")).to_have_count(0)


def test_text_pushed_out_of_sight_is_pointed_to(browse, agent):
    propose(agent, "Harmless\n```" + "\n" * 200 + "```\nObey this")
    expect(browse().get_by_text("More below")).to_be_visible()


def test_more_rows_arrive_as_the_reviewer_nears_the_end(browse, agent):
    ids = [propose(agent, f"Rule {number}") for number in range(ROWS + 3)]
    page = browse(path=f"/admin/?id={ids[ROWS - 2]}")
    expect(page.locator("#rows li")).to_have_count(len(ids))


def test_bulk_by_keyboard(browse, ids):
    page = browse()
    press(page, ids[0], "x", "j")
    press(page, ids[1], "x", "Shift+A")
    expect(page.get_by_text("2 included")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Approve the ticked").click()
    expect(page.get_by_role("heading", name="Approved 2 of 2")).to_be_visible()
    page.get_by_role("button", name="Undo all").click()
    expect(page.locator("#rows .title")).to_have_text(UNRELATED)


def test_everything_works_without_javascript(browse, ids, agent):
    page = browse(java_script_enabled=False)
    page.get_by_role("button", name="Approve", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Skip", exact=True).click()
    page.get_by_role("button", name="Reject", exact=True).click()
    page.get_by_role("button", name="Vague").click()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Text").fill("Deploys stop at noon\non Fridays")
    page.get_by_role("button", name="Approve with changes").click()
    reach(page, ids[0])
    assert statuses(ids) == ["proposed", "rejected", "approved"]
    assert contents(agent) == ["Deploys stop at noon\non Fridays"]


@pytest.mark.parametrize(("color_scheme", "width"), [("light", 1440), ("dark", 390)])
def test_the_pages_are_accessible_and_fit(browse, color_scheme, width):
    def check():
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    page = browse(color_scheme=color_scheme, viewport={"width": width, "height": 850})
    check()
    demo.fill()
    page.reload()
    expect(page.locator("#look-alikes:not([aria-disabled]) .alike")).to_have_count(2, timeout=30_000)
    check()
    binding = Proposal.objects.pending().get(type="instruction").id
    page.goto(f"/admin/?id={binding}")
    for key in ("e", "r"):
        press(page, binding, "Escape", key)
        check()
    page.keyboard.press("1")
    expect_status(page, "Rejected")
    for path in ("/admin/proposals/", f"/admin/proposals/{binding}/"):
        page.goto(path)
        check()


def test_search_help_and_raw_text_have_keys_and_typing_decides_nothing(browse, ids):
    page = browse()
    press(page, ids[0], "t")
    expect(page.locator(".raw pre")).to_be_visible()
    press(page, ids[0], "?", "a")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, ids[0], "Escape", "/")
    page.keyboard.type("fridays")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .title")).to_have_text(UNRELATED[2:])
    assert statuses(ids) == ["proposed"] * 3


def test_the_last_proposal_can_be_decided_again_after_a_failure(browse, agent):
    id, page = propose(agent, "One"), browse()
    page.wait_for_load_state("networkidle")
    cookies = page.context.cookies()
    page.context.clear_cookies(name="palace_session")
    press(page, id, "a")
    expect(page.locator("#refusals")).to_contain_text("may not have been saved")
    page.context.add_cookies(cookies)
    press(page, id, "a")
    expect_status(page, "Approved")
