"""Text as keyword search sees it: stems, whole identifiers, and character pairs of unspaced scripts."""

import unicodedata
from functools import lru_cache

import regex
import Stemmer

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being both but by can could
    d did didn do does doesn doing don each for from had has have having he her here hers him his how i if
    in into is isn it its just ll m may me might more most must my no nor not of on once only or other our
    ours re s shall she should so some such t than that the their theirs them then there these they this
    those to too until us ve very was we were what when where which while who whom whose why will with
    would you your yours""".split()  # noqa: SIM905
)

# Marks a term as an identifier's exact spelling, which no stem can equal.
EXACT = "="

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_WORD = regex.compile(rf"(?V1)[{_UNSPACED}]+|{_LETTER}+(?:[-./:]{{1,2}}{_LETTER}+)*(?:\+\+|#(?!\w))?")
_IS_UNSPACED = regex.compile(rf"[{_UNSPACED}]")
# snake_case, a/path, a.name, a::name, camelCase, ThreeWordName, CONSTANT, or a code such as E501 or a commit.
_SPELT_AS_CODE = regex.compile(
    r"[_/:]|\w\w\.\w|^\p{Ll}{2,}\p{Lu}|(?:\p{Lu}\p{Ll}+){3}|^\p{Lu}+$|^(?=.*\p{L})(?:\D*\d){3}"
)
_PART = regex.compile(r"\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d_+#]+|\d+")
_ACCENT = regex.compile(r"[\u0300-\u036f]")
# Longer words seldom come again, and would fill the memory.
_LONGEST_REMEMBERED = 24
_LONGEST_ACRONYM = 5


def terms(text: str) -> list[str]:
    """The terms of a text, in order, with repeats."""
    return [term for word in _words(text) for term in _word_terms(word)]


def identifiers(query: str) -> dict[str, float]:
    """The exact terms of a query's identifiers, each with its share of the query's words."""
    words = [word for word in dict.fromkeys(_words(query)) if _word_terms(word)]
    # In a sentence, "real-time" and "GitHub" are prose. Asked for alone, they are names.
    names = words if len(words) == 1 else [word for word in words if _SPELT_AS_CODE.search(word)]
    leading = (_word_terms(name)[0] for name in names)
    return {term: 1 / len(words) for term in leading if term.startswith(EXACT)}


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def _word_terms(word: str) -> tuple[str, ...]:
    return _remembered(word) if len(word) <= _LONGEST_REMEMBERED and word.isascii() else _analyse(word)


def _analyse(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(word):
        return (*word, *(word[at : at + 2] for at in range(len(word) - 1)))
    word = _ACCENT.sub("", unicodedata.normalize("NFD", word))
    for joiner in "/:.-":
        if joiner in word:
            inner = (term for name in word.split(joiner) if name for term in _word_terms(name))
            return (EXACT + word.casefold(), *inner)
    parts = [part.casefold() for part in _PART.findall(word)]
    stems = [_stem(part) for part in parts if part not in STOP_WORDS]
    is_constant = word.isupper() and len(word) > _LONGEST_ACRONYM
    if parts == [word.casefold()] and not is_constant:
        return tuple(stems)
    # "PostgreSQL" also answers to "postgresql", and "get_user" to "getUser".
    joined = [_stem("".join(parts))] if len(parts) > 1 else []
    return (EXACT + word.casefold(), *joined, *stems)


_remembered = lru_cache(maxsize=20_000)(_analyse)


def _stem(word: str) -> str:
    # A stemmer is not thread-safe, and a new one costs less than a lock.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
