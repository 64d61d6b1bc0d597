"""Characters that a reader cannot see: those that can hide text are refused, the rest are shown as marks."""

import regex

_UNSEEN = r"[[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Zl}\p{Zp}\ufff9-\ufffb]--[\t\n\r]]"
# The flags of England, Scotland and Wales are the only emoji spelt with tag characters.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"
    for region in ("gbeng", "gbsct", "gbwls")
)
_SKIP = "(*SKIP)(*FAIL)"

_HIDING = regex.compile(
    rf"(?:{_FLAGS}){_SKIP}"
    r"|[[\p{Cc}\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]--[\t\n\r\f]]"
    rf"|{_UNSEEN}{{4}}",
    regex.V1,
)
_SHOWN = regex.compile(
    rf"(?:{_FLAGS}|(?<=\p{{Emoji}})\ufe0f"
    # Persian, Indic scripts and emoji need a joiner between two of their own characters.
    rf"|(?<=[\p{{Arabic}}\p{{M}}\p{{Extended_Pictographic}}\p{{Emoji_Modifier}}])[\u200c\u200d](?!{_UNSEEN})){_SKIP}"
    rf"|{_UNSEEN}|\r(?!\n)",
    regex.V1,
)


def find_hiding(text: str) -> int | None:
    """The position of a control, tag or direction override, or of a run of invisible characters."""
    match = _HIDING.search(text)
    return match.start() if match else None


def reveal(text: str) -> str:
    """The text as a reviewer must see it, in a page or a terminal."""
    return _SHOWN.sub(lambda match: f"⟦U+{ord(match[0]):04X}⟧", text)
