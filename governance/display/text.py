import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from governance.invisible import reveal

_MARK = re.compile(r"⟦U\+[0-9A-F]{4,6}⟧")


def marked(text: str) -> SafeString:
    """Escaped, with each invisible character as a mark."""
    return style_marks(escape(reveal(text)))


def plain(text: str) -> SafeString:
    # Without the span, a browser would drop a first, empty line.
    return format_html('<pre class="plain"><span>{}</span></pre>', marked(text))


def style_marks(html: str) -> SafeString:
    return mark_safe(_MARK.sub(r'<span class="unseen">\g<0></span>', html))
