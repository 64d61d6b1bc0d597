"""What the status that an author wrote means for an import. Whatever is in doubt waits for a person."""

import re
from enum import StrEnum


class Standing(StrEnum):
    ACCEPTED = "accepted"
    UNDECIDED = "undecided"
    SUPERSEDED = "superseded"
    DEPRECATED = "deprecated"
    REJECTED = "rejected"

    @property
    def is_dropped(self) -> bool:
        return self not in (Standing.ACCEPTED, Standing.UNDECIDED)


SUPERSEDED = r"super[sc]ee?ded"
PARTLY = re.compile(
    r"\b(?:partly|partial(?:ly)?|in parts?|(?:parts?|aspects) of|mostly|largely)\b", re.IGNORECASE
)
LINK = re.compile(r"\[([^\[\]]*)\]\(<?([^()<>]*)>?\)")

_ACCEPTED = re.compile(r"(?:accepted|approved|adopted)(?![a-z?])")
_DROPPED = {
    Standing.SUPERSEDED: re.compile(rf"{SUPERSEDED}|replaced by"),
    Standing.DEPRECATED: re.compile("deprecated"),
    Standing.REJECTED: re.compile("rejected"),
}
_DOUBT = re.compile(
    rf"\b(?:{SUPERSEDED}|replaced|deprecated|rejected|obsoleted?|withdrawn|abandoned|reverted|reversed|revoked"
    r"|retired|overturned|cancell?ed|outdated|archived|no longer|on hold|pending|under review)\b"
)
_CROSSED_OUT = re.compile(r"~~[^~]*~~|<(?:s|del)>[^<]*</(?:s|del)>|^\W{0,4}\[ \].*", re.MULTILINE)
# Dates, emphasis, emoji and ticks come before the word that matters.
_LEAD_IN = re.compile(r"(?::[a-z_]+:|x\]|[\W\d_])*+(?:(?:now|later|then|but|and) )*")
_CLAUSE_END = re.compile(r"[\n.,;(|/→]|->| [-–—] ")


def standing_of(statements: list[str]) -> Standing:
    """A file may state its status in several places, and all of them must say accepted."""
    standings = [_standing_of(statement.lower().replace("\xa0", " ")) for statement in statements]
    dropped = (standing for standing in standings if standing.is_dropped)
    return next(dropped, Standing.UNDECIDED if Standing.UNDECIDED in standings else Standing.ACCEPTED)


def is_known(text: str) -> bool:
    return standing_of([text]) is not Standing.UNDECIDED or text.lower() in ("proposed", "draft")


def _standing_of(statement: str) -> Standing:
    # A link of several words is another record's title, which may well hold "deprecated".
    words = LINK.sub(lambda link: link[1] if link[1].isalpha() else " ", _CROSSED_OUT.sub("", statement))
    clauses = [clause for part in _CLAUSE_END.split(words) if (clause := _without_lead_in(part))]
    if not clauses:
        return Standing.UNDECIDED
    if not PARTLY.search(words):
        for standing, pattern in _DROPPED.items():
            if any(pattern.match(clause) for clause in clauses):
                return standing
    if _ACCEPTED.match(clauses[0]) and not _DOUBT.search(words.replace("_", " ")):
        return Standing.ACCEPTED
    return Standing.UNDECIDED


def _without_lead_in(clause: str) -> str:
    return _LEAD_IN.sub("", clause, count=1)
