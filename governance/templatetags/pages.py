import re

from django import template
from django.urls import reverse

from governance import staleness
from governance.models import Record
from governance.templatetags.palace import target_url

register = template.Library()

_RECORD_PREFIXES = ("dec_", "lrn_", "frg_", "pm_")


@register.filter
def page_url(target: str) -> str:
    """The page of what an audit entry names, or nothing: a target can also be a person or a project."""
    if target.startswith(_RECORD_PREFIXES) or (target.endswith(".md") and "/" in target):
        return target_url(target)
    return reverse("admin:proposal", args=[target]) if re.fullmatch(r"prop_\w+", target) else ""


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def stale_evidence(record: Record) -> list[tuple[str, str]]:
    return list(staleness.stale_evidence(record).items())
