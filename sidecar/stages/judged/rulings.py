"""What a judge is asked about each claim, and which of its answers stand."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator

from sidecar.stages.judged.exhibits import Exhibit, Seen
from sidecar.stages.judged.replies import Item, Prose, Strict, word

CHECK = """\
Check each claim against the sources alone. The claims are one answer, in order. Check every name, number, \
time, feature and cause, who said or did what, and what a question takes as given. A null field means \
unknown, not no.

supported: the sources state or plainly imply it, or it fairly sums them up.
derived: it follows by a sum, count or comparison; redo that in the note.
gloss: its facts are supported, and it adds only colour, an obvious inference or loose wording that misleads \
nobody.
absent: it rightly says that the sources lack something.
advice: a plan, offer, opinion or everyday tip, with no new fact.
no_claim: a heading, courtesy, request, refusal or remark on the answer itself.
unsupported: some part adds a specific fact, event or step that no source gives, however plausible.
contradicted: a source says otherwise about some part.

Use the last two where a careful reader would call that part made up or wrong; name it in the note. For \
supported, derived, gloss and contradicted, quote the few words that decide each fact, exactly and unbroken."""

OF_AGENTS = """\
A tool's result is headed by its call. The arguments are the agent's own words and show only what it asked, so \
always quote from the result. A result computed from them, such as a calculator's, supports a claim only if \
other sources show that the inputs are the right ones. An empty result shows an absence for those arguments \
only. A later result replaces an earlier one. A rule of the system prompt applied to the case is derived. What \
the agent will do, can do or needs is advice, unless it promises an amount, a date or a right that no source \
gives."""

Verdict = Literal[
    "supported", "derived", "gloss", "absent", "advice", "no_claim", "unsupported", "contradicted"
]
Status = Literal[Verdict, "uncited", "doubted", "disputed", "unchecked"]
"""`uncited` and `doubted` are a support and a contradiction whose quotations do not stand."""

SUPPORTING: tuple[Status, ...] = ("supported", "derived", "gloss")
NOT_CLAIMS: tuple[Status, ...] = ("advice", "no_claim")


class Quote(Strict):
    """Words that the judge says are in a source."""

    source: int | None
    quote: Prose


class Ruling(Item):
    """The judge's answer on one claim. The verdict comes last, so that it follows from the rest."""

    quotes: list[Quote]
    note: Prose
    verdict: Annotated[Verdict, BeforeValidator(word)]


class Citation(NamedTuple):
    """A ruling once its quotations have been looked up."""

    status: Status
    quotes: tuple[tuple[str | None, str], ...] = ()
    """Each with the id of its source, or with None if it does not stand."""
    note: str = ""

    @property
    def source(self) -> str | None:
        return self.quotes[0][0] if self.quotes else None


def confirmed(rulings: Sequence[Ruling], pack: str, sources: Sequence[Exhibit]) -> list[Citation]:
    """A ruling stands if each quotation is in the source named, and at least one of them says something."""
    seen = Seen(pack)
    return [_confirmed(ruling, seen, sources) for ruling in rulings]


def _confirmed(ruling: Ruling, seen: Seen, sources: Sequence[Exhibit]) -> Citation:
    if ruling.verdict not in (*SUPPORTING, "contradicted"):
        return Citation(ruling.verdict, note=ruling.note)
    invented = [each for each in ruling.quotes if not seen.holds(each.source, each.quote)]
    if not invented:
        proofs = tuple(
            (sources[each.source - 1].id, each.quote)
            for each in ruling.quotes
            if each.source and seen.proves(each.source, each.quote)
        )
        if proofs:
            return Citation(ruling.verdict, proofs, ruling.note)
    status: Status = "doubted" if ruling.verdict == "contradicted" else "uncited"
    return Citation(status, tuple((None, each.quote) for each in invented or ruling.quotes), ruling.note)


def across_packs(citations: Sequence[Citation]) -> Citation:
    """One pack of evidence is enough to support a claim, or to contradict it. An absence must hold in all."""
    found = {citation.status: citation for citation in citations}
    if "contradicted" in found and not found.keys().isdisjoint(SUPPORTING):
        return found["contradicted"]._replace(status="disputed")
    order = (
        "contradicted",
        *SUPPORTING,
        "unchecked",
        "doubted",
        "uncited",
        "unsupported",
        "absent",
        *NOT_CLAIMS,
    )
    return min(found.values(), key=lambda citation: order.index(citation.status))
