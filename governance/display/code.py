from django.utils.html import format_html
from django.utils.safestring import SafeString
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from governance.display.text import marked, style_marks
from governance.invisible import reveal

# Lexers are regular expressions, so only short code and well-worn lexers are trusted to finish quickly.
MOST_HIGHLIGHTED_CHARS = 5_000
_LEXERS = {
    "bash", "c", "console", "cpp", "csharp", "css", "diff", "docker", "elixir", "go", "graphql", "html",
    "ini", "java", "javascript", "json", "jsx", "kotlin", "lua", "make", "php", "protobuf", "python", "ruby",
    "rust", "scala", "sql", "swift", "terraform", "toml", "tsx", "typescript", "xml", "yaml",
}  # fmt: skip
_FORMATTER = HtmlFormatter(nowrap=True)


def highlighted(code: str, language: str) -> SafeString:
    lexer = _lexer(language) if len(code) <= MOST_HIGHLIGHTED_CHARS else None
    html = style_marks(highlight(reveal(code), lexer, _FORMATTER)) if lexer else marked(code)
    return format_html('<pre class="code"><code>{}</code></pre>', html)


def _lexer(language: str) -> Lexer | None:
    try:
        lexer = get_lexer_by_name(language) if language else None
    except ClassNotFound:
        return None
    return lexer if lexer and _LEXERS.intersection(lexer.aliases) else None
