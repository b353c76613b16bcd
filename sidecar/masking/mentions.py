"""Whether a text already holds some personal data, however either spells it."""

from collections.abc import Iterable
from typing import Self

from sidecar.masking import scan
from sidecar.masking.folding import Folded
from sidecar.masking.hits import Hit, compiled
from sidecar.masking.phones import national

_WORD = r"[^\s!-/:-@\[-`{-~]+"


class Mentions:
    """Each text is indexed once, and only when those before it have not answered a question."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._unread = iter(texts)
        self._values: set[str] = set()
        self._words: set[str] = set()

    def add(self, text: str) -> None:
        """Indexes one more text."""
        self._values.update(
            national(hit.value) if hit.kind == "phone" else hit.value for hit in scan.personal(text)
        )
        # A user who answers "4155552671" has given a phone number, though nothing there says so.
        text = Folded(text).text
        self._words.update(compiled(_WORD).findall(text.casefold()))
        self._values.update(compiled(r"(?<![0-9])(?:[0-9]{1,3}\.){3}[0-9]{1,3}").findall(text))
        for run in compiled(r"[0-9]++(?:[ .()/-]{1,3}+[0-9]++)*+").findall(text):
            groups = compiled(r"[0-9]+").findall(run) if len(run) >= 7 else ()
            for first in range(len(groups)):
                digits = ""
                for group in groups[first : first + 8]:
                    digits += group
                    if 7 <= len(digits) <= 19:
                        self._values.update((digits, digits.lstrip("0")))
                        if digits[0] == "1" and len(digits) == 11:
                            self._values.add(digits[1:])

    def read(self) -> Self:
        """Indexes everything now. After this, threads may share it."""
        for text in self._unread:
            self.add(text)
        return self

    def __contains__(self, hit: Hit) -> bool:
        while not self._holds(hit):
            if (text := next(self._unread, None)) is None:
                return False
            self.add(text)
        return True

    def _holds(self, hit: Hit) -> bool:
        if hit.kind in ("name", "address"):
            return self._words.issuperset(compiled(_WORD).findall(hit.value.casefold()))
        return hit.value in self._values or (hit.kind == "phone" and national(hit.value) in self._values)
