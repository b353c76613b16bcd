"""Naming the rule of a system prompt that a judge quotes, so that breaches of one rule can be grouped."""

from hashlib import sha256

from sidecar.stages.judged.quotations import words
from sidecar.text.sentences import sentences

_LEAST_SHARED = 0.6


class Rulebook:
    """A system prompt's sentences. A rule's key is a hash of its sentence, so edits elsewhere leave it alone."""

    def __init__(self, system_prompt: str) -> None:
        self._rules = list(dict.fromkeys(words(span.text) for span in sentences(system_prompt)))

    def key(self, quotation: str) -> str | None:
        """None where the quotation fits no sentence, or several equally well."""
        quoted = words(quotation)
        if not quoted.strip():
            return None
        fitting = (
            [rule for rule in self._rules if rule == quoted]
            or [rule for rule in self._rules if quoted in rule]
            # Of several sentences, the longest is the rule; the others are its heading or its reason.
            or sorted(self._within(quoted), key=len)[-1:]
            or self._nearest(set(quoted.split()))
        )
        return f"rule-{sha256(fitting[0].encode()).hexdigest()[:10]}" if len(fitting) == 1 else None

    def _within(self, quoted: str) -> list[str]:
        whole = [rule for rule in self._rules if rule in quoted]
        return whole if sum(map(len, whole)) >= _LEAST_SHARED * len(quoted) else []

    def _nearest(self, quoted: set[str]) -> list[str]:
        """For a quotation that was shortened, reworded or masked."""
        shared = {rule: len(quoted.intersection(rule.split())) for rule in self._rules}
        most = max(shared.values(), default=0)
        return [rule for rule, count in shared.items() if count == most >= _LEAST_SHARED * len(quoted)]
