from datetime import datetime
from typing import Any

from django import template
from django.urls import NoReverseMatch, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from governance.display import code, diff, markdown, text
from governance.drafts import OWN_FIELDS
from governance.models import Knowledge

register = template.Library()

register.filter("plain", text.plain)
register.filter("markdown", markdown.render)
register.filter("code", code.highlighted)
register.simple_tag(diff.inline, name="diff")

_UNITS = (("y", 365 * 86_400), ("d", 86_400), ("h", 3_600), ("min", 60))


@register.filter
def reveal(value: object) -> SafeString:
    return value if isinstance(value, SafeString) else text.marked(str(value))


@register.filter
def ago(moment: datetime | None) -> str:
    if moment is None:
        return ""
    seconds = int((timezone.now() - moment).total_seconds())
    age = next((f"{seconds // size} {unit} ago" for unit, size in _UNITS if seconds >= size), "just now")
    exact = f"{moment:%Y-%m-%d %H:%M %Z}"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, age)


@register.filter
def place(row: Knowledge) -> SafeString:
    return text.marked(" › ".join(filter(None, [row.project, row.room])) or "all projects")


@register.filter
def target_url(target: str) -> str:
    """The page of a record, given its id, or of a note, given its path."""
    try:
        return reverse("admin:note" if "/" in target else "admin:record", args=[target])
    except NoReverseMatch:
        return ""


@register.inclusion_tag("admin/parts/knowledge.html")
def knowledge(row: Knowledge) -> dict[str, Any]:
    own = [name for name in OWN_FIELDS.get(row.type, ()) if name in row.details]
    return {
        "row": row,
        # A fragment is often bare code, with no fence around it.
        "language": "" if "```" in row.content else row.details.get("language", ""),
        "details": [(name.replace("_", " "), row.details[name]) for name in own],
    }
