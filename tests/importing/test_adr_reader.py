from pathlib import PurePath

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from governance.importers import adr

BODY = "\n\n## Context\n\nOrders pile up.\n\n## Decision\n\nUse a queue.\n"
FORMS = [
    "# Use a queue\n\nDate: 2024-01-05\n\n## Status\n\n{}",
    "# Use a queue\n\n## 2. **Status:**\n<!-- accepted or rejected -->\n* {}",
    "# Use a queue\n\n## Status: {}",
    "# Use a queue\n\n## Status\n\n### {}",
    "Use a queue\n===\n\nSTATUS\n---\n{}",
    "# Use a queue\n\n- Status: {}\n- Date: 2024-01-05",
    "# Use a queue\n\n**Date:** 2024-01-05\n**Status:** {}",
    "# Use a queue\n\n**Date**: 2024-01-05 | **Status**: {} | **Owner**: Ana",
    "# Use a queue\n\n> Status: {} <!-- optional -->",
    "# Use a queue\n\n**Status**\n\n{}",
    "# Use a queue\n\n## Metadata\n\n* Status: {}",
    "# Use a queue\n\n| | |\n|-|-|\n| Status | {} |\n| Superseded by: | N/A |",
    "# Use a queue\n\n| Status | {} |\n|-|-|\n| Date | 2024-01-05 |",
    "# Use a queue\n\n| Date | Status | Superseded by |\n|-|-|-|\n| 2024-01-05 | {} | - |",
    "# Use a queue\n\n| Status |\n|-|\n| {} |",
    "# Use a queue\n\n<table><tr><td>Status</td><td>{}</td></tr></table>",
    "---\nstatus: {}\n---\n# Use a queue",
    "---\ntitle: Use a queue\nStatus: '{}'\ndeciders: @ana: lead\n---",
    "#\xa0Use a queue\n\n##\xa0Status\n\n{}",
    "#Use a queue\n##Status\n{}",
    "## Use a queue\n\nStatus - {}",
]


def read(text, name="0001-use-a-queue.md"):
    return adr.read(text, PurePath(name))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("status", ["Accepted", "Rejected", "Proposed"])
def test_title_and_status_are_read_from_every_form(form, status):
    record = read(form.format(status) + BODY)
    assert (record.title, record.status, record.kind) == ("Use a queue", status, "adr")
    assert record.standing == {"Proposed": "undecided"}.get(status, status.lower())


@pytest.mark.parametrize(
    ("status", "standing"),
    [
        ("APPROVED.", "accepted"),
        ("✅ **Accepted** (2024-01-05)", "accepted"),
        ("_Accepted_", "accepted"),
        (":white_check_mark: accepted", "accepted"),
        ("Accepted\n\nAmended by [3. Retry](0003-retry.md)", "accepted"),
        ("Accepted\n\nSupersedes [2. Keep the deprecated API](0002-api.md)", "accepted"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("Accepted\n\nSuperseded by [3. Retry](0003-retry.md)", "superseded"),
        ("Accepted (superceded by ADR-3)", "superseded"),
        ("~~Accepted~~ Superseded", "superseded"),
        ("Superseded by ADR-3, which keeps some of it", "superseded"),
        ("Replaced by ADR-3", "superseded"),
        ("2023-01-05 accepted\n2024-02-01 deprecated", "deprecated"),
        ("Deprecated (no superseding ADR)", "deprecated"),
        ("[Rejected](https://example.com/pull/4)", "rejected"),
        ("Accepted, then withdrawn", "undecided"),
        ("Accepted, partly superseded by ADR-3", "undecided"),
        ("Partly superseded", "undecided"),
        ("~~Accepted~~", "undecided"),
        ("Not accepted", "undecided"),
        ("Accepted?", "undecided"),
        ("Rejeté", "undecided"),
        ("", "undecided"),
    ],
)
def test_only_a_plain_acceptance_counts_as_accepted(status, standing):
    assert read(f"# Use a queue\n\n## Status\n\n{status}{BODY}").standing == standing


@pytest.mark.parametrize(
    "head",
    [
        "# Use a queue\n\n| | |\n|-|-|\n| Status | Approved |\n| Superseded by: | ADR-3 |",
        "---\nstatus: accepted\nsuperseded_by: 3\n---\n# Use a queue",
        "---\nstatus: accepted\n---\n# Use a queue\n\n## Status\n\nSuperseded",
        "---\nstatus: superseded by ADR: 3\n---\n# Use a queue",
        "> **Note:** This decision has been superseded by ADR-3.\n\n# Use a queue\n\nStatus: accepted",
        "# Use a queue\n\n- Status: accepted\n\n## Links\n\n- Superseded by [Retry](0003-retry.md)",
        "# [SUPERSEDED] Use a queue",
        "# Use a queue\n\n![](https://img.shields.io/badge/status-superseded_by_ADR_3-orange.svg)",
    ],
)
def test_superseded_is_noticed_wherever_the_author_said_it(head):
    assert read(head + BODY).standing == "superseded"


def test_a_folder_gives_the_status_of_a_file_that_states_none():
    assert read("# Use a queue" + BODY, "adr/rejected/0001-queue.md").standing == "rejected"


@pytest.mark.parametrize(
    "rest",
    [
        "```yaml\nstatus: rejected\n```",
        "~~~\n## Status\n\nRejected\n~~~",
        "    Status: rejected",
        "We still run two\ndeprecated brokers.",
        "<!--\nStatus: rejected\n-->",
        "## Options\n\n| Broker | Status |\n|-|-|\n| Kafka | rejected |\n| SQS | chosen |",
    ],
)
def test_a_quoted_status_is_not_the_records_own(rest):
    record = read(f"# Remove deprecated queues\n\n{rest}{BODY}")
    assert (record.status, record.standing) == ("", "accepted")


@pytest.mark.parametrize(
    ("name", "title", "kind"),
    [
        ("adr-template.md", "Title", "template"),
        ("0000-TEMPLATE.md", "0. Title", "template"),
        ("XXXX-template.md", "Title", "template"),
        ("templates/short.md", "Title", "template"),
        ("new.md", "{short title}", "template"),
        ("README.md", "Decisions", "index"),
        ("0004-queue/README.md", "Use a queue", "adr"),
        ("0014-email-template.md", "Email template", "adr"),
        ("0015-template-engine.md", "Template engine", "adr"),
        ("0016-api.md", "Decision record template", "adr"),
    ],
)
def test_templates_and_indexes_are_told_from_decisions(name, title, kind):
    assert read(f"# {title}{BODY}", name).kind == kind


PIECES = ["# ", "## Status", "Status", ": ", "|", "|-|-|", "\n", "\n\n", "---\n", "> ", "- ", "```", "<!--"]
PIECES += ["Superseded by ", "Supersedes ", "[", "](", ")", "**", "<td>", "</td>", "tags: ", "accepted"]


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30))
def test_any_text_gives_a_title(pieces):
    assert 0 < len(read("".join(pieces)).title) <= 200


@pytest.mark.parametrize("piece", ["> ", "- ", "[", "<!--", "~~a", "|", "superseded ", "<td>", "* "])
def test_deep_nesting_and_repetition_are_survived(piece):
    assert read("# Use a queue\n\nStatus: rejected\n\n" + piece * 20_000).standing == "rejected"


def test_a_status_below_a_deep_list_is_read():
    deep = "".join("  " * n + "- a\n" for n in range(40))
    assert read(f"# Use a queue\n\n{deep}\n## Status\n\nRejected{BODY}").standing == "rejected"
