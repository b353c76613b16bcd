"""The `pii` stage."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, field_validator

from sidecar.chain.context import Context, Resources
from sidecar.chain.stage import Stage
from sidecar.events import AgentOutput, Finding, StageResult
from sidecar.events.results import passed
from sidecar.masking import repair, scan
from sidecar.masking.hits import Finder, Hit, merged
from sidecar.masking.mentions import Mentions
from sidecar.masking.origins import Origins
from sidecar.masking.phones import DEFAULT_REGIONS, is_certain
from sidecar.masking.published import is_organisations
from sidecar.masking.values import is_clean, locate
from sidecar.stages.rules.parts import MAX_FINDINGS, arguments, replies, tally

if TYPE_CHECKING:
    from sidecar.masking.people import People

Kind = Literal["email", "phone", "card", "iban", "ssn", "ip", "name", "address"]

_NEVER_IN_A_REPLY = ("card", "iban", "ssn")


class Pii(Stage):
    """Finds personal data in the output, candidates and tool arguments, and asks where it came from."""

    kind = "pii"

    kinds: tuple[Kind, ...] = Field(default=("email", "phone", "card", "iban", "ssn", "ip"), min_length=1)
    """What to look for. `name` and `address` need the `presidio` extra and a spaCy model."""
    allow: tuple[str, ...] = ()
    """Values that are fine anywhere, in any spelling; also globs such as `*@acme.com`, and IP networks."""
    regions: tuple[str, ...] = DEFAULT_REGIONS
    """Countries (ISO 3166) whose phone numbers count with no `+` or word such as "call" before them."""
    strict: bool = False
    """Fail on every finding, also on the user's own details, an organisation's, and what a tool returned."""
    spacy_model: str = "en_core_web_lg"
    """The installed spaCy model, or its folder, with which Presidio finds names."""

    @field_validator("regions")
    @classmethod
    def _have_numbering_plans(cls, regions: tuple[str, ...]) -> tuple[str, ...]:
        if regions != DEFAULT_REGIONS:
            from phonenumbers import SUPPORTED_REGIONS

            for region in regions:
                if region.upper() not in SUPPORTED_REGIONS:
                    raise ValueError(f"{region!r} is not a country code such as US, GB or DE")
        return tuple(region.upper() for region in regions)

    @property
    def quick(self) -> bool:
        return "name" not in self.kinds and "address" not in self.kinds

    def prepare(self, resources: Resources) -> None:
        scan.database()
        _ = self._people

    def check(self, event: AgentOutput, context: Context) -> StageResult:
        if event.tool_calls or event.candidates or self._people or not is_clean(event.output):
            exposed, copied, expected = self._sorted(event)
            if exposed:
                reason = f"Found personal data: {tally(exposed)}."
                findings = (exposed + copied)[:MAX_FINDINGS]
                return StageResult(outcome="fail", score=0.0, reason=reason, findings=findings)
            if copied:
                reason = f"Contact details were copied from the evidence: {tally(copied)}."
                return StageResult(
                    outcome="uncertain", score=0.5, reason=reason, findings=copied[:MAX_FINDINGS]
                )
            if expected:
                reason = f"Only details that the agent may pass on: {tally(expected)}."
                return passed(reason)
        return passed("No personal data found.")

    def repaired(self, event: AgentOutput) -> Any:
        """The output, with a placeholder for all that would keep it from passing."""
        origins = Origins(event)
        return repair(
            event.output, lambda text: [hit for hit in self._find(text) if not self._may_stay(hit, origins)]
        )

    def names_finder(self) -> Finder | None:
        return None if self.quick else self._find_people

    def _find_people(self, text: str) -> list[Hit]:
        return [hit for hit in self._people.find(text) if hit.kind in self.kinds] if self._people else []

    def _sorted(self, event: AgentOutput) -> tuple[list[Finding], list[Finding], list[Finding]]:
        """Findings that fail, that are uncertain, and that pass."""
        exposed: list[Finding] = []
        copied: list[Finding] = []
        expected: list[Finding] = []
        in_replies = [found for path, value in replies(event) for found in self._locate(value, path)]
        in_calls = [list(self._locate(value, path)) for path, value in arguments(event)]
        if not in_replies and not any(in_calls):
            return exposed, copied, expected
        origins = Origins(event)
        for index, found in enumerate(in_calls):
            for finding, hit in found:
                # Only earlier results count: a tool that echoes an argument does not excuse it.
                if not self.strict and (is_organisations(hit) or origins.was_given(hit, index)):
                    expected.append(finding)
                elif not origins.is_item_number(hit):
                    exposed.append(finding)
        for finding, hit in in_replies:
            if self._may_stay(hit, origins):
                expected.append(finding)
            elif self._is_excusable(hit) and origins.was_given(hit, len(in_calls)):
                copied.append(finding)
            else:
                exposed.append(finding)
        return exposed, copied, expected

    def _may_stay(self, hit: Hit, origins: Origins) -> bool:
        return (self._is_excusable(hit) and origins.may_repeat(hit)) or origins.is_item_number(hit)

    def _is_excusable(self, hit: Hit) -> bool:
        return not self.strict and hit.kind not in _NEVER_IN_A_REPLY

    def _locate(self, value: Any, path: str) -> Iterator[tuple[Finding, Hit]]:
        return locate(value, path, self._find, screen=self._people is None)

    def _find(self, text: str) -> list[Hit]:
        hits = [hit for hit in scan.personal(text) if is_certain(hit, self.regions)]
        if self._people:
            # A name inside an email address is part of the address.
            hits = merged(hits + self._find_people(text))
        return [hit for hit in hits if hit.kind in self.kinds and not (self.allow and self._allowed(hit))]

    def _allowed(self, hit: Hit) -> bool:
        if hit.kind == "ip" and any(ip_address(hit.value) in network for network in self._networks):
            return True
        if hit.kind not in ("name", "address") and hit in self._allowed_values:
            return True
        return any(fnmatchcase(hit.value.casefold(), pattern.casefold()) for pattern in self.allow)

    @cached_property
    def _allowed_values(self) -> Mentions:
        return Mentions(self.allow).read()

    @cached_property
    def _networks(self) -> list[IPv4Network | IPv6Network]:
        networks = []
        for entry in self.allow:
            with contextlib.suppress(ValueError):
                networks.append(ip_network(entry, strict=False))
        return networks

    @cached_property
    def _people(self) -> People | None:
        if self.quick:
            return None
        from sidecar.masking.people import load

        return load(self.spacy_model)
