"""Keeps agents' text from acting on a terminal."""

import re

# Control codes, line separators, bidirectional overrides, and the invisible tag characters.
_ACTIVE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)

STYLES = {"pass": "green", "fail": "red", "uncertain": "yellow", "unverified": "magenta", "error": "magenta"}


def printable(text: str, lines: bool = False) -> str:
    """Shows control codes as escapes. Give the result to rich as `Text`, so that brackets are not markup."""
    kept = "\n\t" if lines else ""
    return _ACTIVE.sub(lambda match: match[0] if match[0] in kept else ascii(match[0])[1:-1], text)
