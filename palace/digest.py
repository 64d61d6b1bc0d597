"""What waits for review and for how long, for a terminal or a chat channel."""

import html
from collections.abc import Callable
from datetime import datetime

from django.utils.timesince import timesince

from governance.errors import Invalid, Unavailable
from governance.invisible import reveal
from governance.results import Result
from palace import addresses
from palace.access import Access

_SHOWN = ("id", "title", "operation", "project", "proposer", "created_at")
_WEBHOOK_SECONDS = 10


def gather(palace: Access, *, project: str, limit: int) -> Result:
    asked = {"status": "proposed", "project": project}
    oldest: list[Result] = []
    while True:
        page = palace.call("list_proposals", asked | {"offset": len(oldest), "limit": limit - len(oldest)})
        oldest += ({name: proposal[name] for name in _SHOWN} for proposal in page["proposals"])
        if not page["omitted"] or len(oldest) >= limit:
            break
    return {
        "pending": len(oldest) + page["omitted"],
        "oldest": oldest[0]["created_at"] if oldest else None,
        "proposals": oldest,
        "omitted": page["omitted"],
        "url": f"{addresses.base_url()}/admin/",
    }


def as_text(digest: Result, quote: Callable[[str], str] = str) -> str:
    """`quote` is applied to all that a proposer wrote."""
    if not digest["pending"]:
        return "Nothing waits for review."
    count = "1 proposal waits" if digest["pending"] == 1 else f"{digest['pending']:,} proposals wait"
    lines = [f"{count} for review, the oldest for {_age(digest['oldest'])}: {digest['url']}"]
    for item in digest["proposals"]:
        title = f"Retire: {item['title']}" if item["operation"] == "retire" else item["title"]
        about = f"{title} ({item['project'] or 'palace'}, by {item['proposer']})"
        lines.append(f"• {_age(item['created_at'])}, {item['id']}: {quote(about)}")
    if digest["omitted"]:
        lines.append(f"…and {digest['omitted']:,} more.")
    return "\n".join(lines)


def post(digest: Result, webhook: str) -> None:
    """No message repeats the webhook's address, which is a secret."""
    import httpx2

    message = {"text": as_text(digest, _inert), "unfurl_links": False, "unfurl_media": False}
    try:
        response = httpx2.post(webhook, json=message, timeout=_WEBHOOK_SECONDS)
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol):
        raise Invalid("--webhook", "must be an http or https address.") from None
    except httpx2.HTTPError as error:
        raise Unavailable(f"The webhook could not be reached ({type(error).__name__}).") from None
    if not response.is_success:
        raise Unavailable(f"The webhook answered with status {response.status_code}. Check its address.")


def _age(moment: str) -> str:
    age = timesince(datetime.fromisoformat(moment), depth=1).replace("\N{NO-BREAK SPACE}", " ")
    return "under a minute" if age == "0 minutes" else age


def _inert(text: str) -> str:
    """One code span that cannot format, link or ping, in Slack or in the services that imitate it."""
    text = " ".join(reveal(text).split()).replace("`", "'")
    text = text.replace("@", "@\N{ZERO WIDTH SPACE}").replace("://", ":\N{ZERO WIDTH SPACE}//")
    return f"`{html.escape(text, quote=False)}`"
