"""Finds credentials by their published shapes.

Entropy rules are left out, since they flag commit hashes and plain prose. Every repeat is bounded or
possessive, so a scan takes time in step with the text.
"""

import re
from functools import cache

_PLACEHOLDER = r"(?![$<{\[*.]|%[s(]|%[A-Z_]+%|(?i:x{3,}@))"
_MIXED_CASE_AND_DIGITS = r"(?=[\w+/-]{0,99}\d)(?=[\w+/-]{0,99}[a-z])(?=[\w+/-]{0,99}[A-Z])"

_SHAPES = {
    # Takes the body too, so that redaction leaves none of the key.
    "a private key": r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?s:.*)",
    "a PuTTY private key": r"PuTTY-User-Key-File-\d(?s:.*)",
    "an AWS access key": r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}\b",
    "an AWS secret key": r"(?:secret_?access_?key|SECRET_ACCESS_KEY|SecretAccessKey)\W{1,6}[A-Za-z0-9/+]{40}",
    "a Google key": r"AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{30,}+",
    "an Azure key": r"AccountKey=[A-Za-z0-9+/]{40,}+=*|SharedAccessKey=[A-Za-z0-9+/]{40,}+=*",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}+|github_pat_\w{30,}+",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt)-[\w-]{20,}+",
    "a Slack token": r"xox[abeprs]-\d[\w-]{10,}+|hooks\.slack\.com/services/T\w++/B\w++/\w{16,}+",
    "a Stripe key": r"[rs]k_live_[A-Za-z0-9]{16,}+|whsec_[A-Za-z0-9]{24,}+",
    "an AI provider's key": (
        r"sk-(?<!\wsk-)(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}+|[A-Za-z0-9]{32,}+)|hf_[A-Za-z0-9]{34,}+"
    ),
    "a package registry token": r"npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}+|dckr_pat_[\w-]{27}",
    "a SendGrid key": r"SG\.[\w-]{22}\.[\w-]{43}",
    "a DigitalOcean token": r"do[opr]_v1_[a-f0-9]{64}",
    "a Palace token": r"pal_(?<!\wpal_)" + _MIXED_CASE_AND_DIGITS + r"[\w-]{40,}+",
    "a signed web token": r"eyJ(?<![\w-]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}+",
    "a URL with a password": r"://[^\s:/@?#]{0,200}+:" + _PLACEHOLDER + r"[^\s/@]{1,200}+@[\w\[]",
    "a password or key": (
        r"(?i:password|passwd|secret|token|api[_-]?key|secret[_-]?key)[\"']?[ \t]{0,4}[:=][ \t]{0,4}[\"']?"
        + _MIXED_CASE_AND_DIGITS
        + r"[A-Za-z0-9+/]{24,}+(?![\w.(])"
    ),
}


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {kind: re.compile(shape, re.ASCII) for kind, shape in _SHAPES.items()}


def find_secret(text: str) -> tuple[str, int] | None:
    """The kind and position of a credential in the text."""
    for kind, pattern in _patterns().items():
        if match := pattern.search(text):
            return kind, match.start()
    return None


def redact(text: str) -> str:
    if text:
        for pattern in _patterns().values():
            text = pattern.sub("[redacted]", text)
    return text
