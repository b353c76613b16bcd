"""What the page and the terminal both say of a failure report."""

from sidecar.console.wording import number, plural, stamp
from sidecar.review.report import Failure, Report

_BEHIND_SECONDS = 60
_ENOUGH_REVIEWS = 5


def trend(failure: Failure) -> str:
    if failure.new:
        return "new"
    if failure.change is None:
        return "–" if failure.previous is None else "back"
    if failure.change >= 1:
        return f"×{failure.change + 1:,.1f}".removesuffix(".0")
    return f"{failure.change:+.0%}" if abs(failure.change) >= 0.005 else "0%"


def is_noisy(failure: Failure) -> bool:
    return failure.reviewed >= _ENOUGH_REVIEWS and 2 * failure.overturned >= failure.reviewed


def summary(report: Report) -> str:
    said = f"{plural(report.total, 'failure')} since {stamp(report.since)}."
    if report.kinds > len(report.failures):
        said += f" These are the top {number(len(report.failures))} of {number(report.kinds)} kinds."
    if report.counted_since and report.counted_since > report.since:
        said += f" Counting began at {stamp(report.counted_since)}."
    return said


def warnings(report: Report) -> list[str]:
    said = []
    if not report.counted_until:
        said.append("The review role, which counts failures, has yet to catch up.")
    elif report.until - report.counted_until > _BEHIND_SECONDS:
        said.append(f"The review role has counted failures only up to {stamp(report.counted_until)}.")
    if report.incomplete:
        said.append("There were too many tenants to tell all of them apart, so these counts may be too low.")
    return said
