"""The key by which failures of one kind are grouped, counted and announced."""

from hashlib import blake2b

from sidecar.events import StageResult

LONGEST_PART = 80
_HASH_BYTES = 4


def failure_kind(result: StageResult, judged: bool) -> str | None:
    """`stage:kind:subject`, from the first finding, since a stage lists its gravest first.

    A judged stage with no finding has none: only the judge's own words tell its failures apart.
    """
    if not result.findings:
        return None if judged else _bounded(result.stage)
    first = result.findings[0]
    return ":".join(_bounded(part) for part in (result.stage, first.kind, first.subject) if part)


def _bounded(part: str) -> str:
    """Short and on one line. What had to be changed ends in a hash, so that two parts stay two."""
    if len(part) <= LONGEST_PART and part.isprintable():
        return part
    kept = "".join(filter(str.isprintable, part[: LONGEST_PART - 2 * _HASH_BYTES - 1]))
    return f"{kept}~{blake2b(part.encode(errors='replace'), digest_size=_HASH_BYTES).hexdigest()}"
