"""`sidecar replay`."""

from __future__ import annotations

import json
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import TypeAdapter

from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.terminal import printable
from sidecar.errors import InputError
from sidecar.events import Usage, Verdict
from sidecar.review.settings import Seconds

if TYPE_CHECKING:
    from sidecar.replay.history import Standing
    from sidecar.replay.replayer import Mode, Report

_LEFT = {
    "reviewed": "a person has decided them",
    "retried": "a later attempt has taken their place",
    "uncheckable": "this version of their chain cannot check them",
    "pending": "the service has yet to reach them",
    "unreadable": "their records cannot be read with this config",
    "gone": "their records are no longer on the input topic",
    "no_record": "they came through /v1/verify, or on a topic that this config does not read",
    "no_config": "another chain checked them, and none is configured here; give the service's --config",
    "paced": "pacing left them out; --paced spends the budget on them now",
}


def replay(
    config: ConfigOption = None,
    unverified: Annotated[
        bool, typer.Option("--unverified", help="Events whose verdict is unverified.")
    ] = False,
    dead_letters: Annotated[
        bool, typer.Option("--dead-letters", help="Records that could not be read.")
    ] = False,
    paced: Annotated[
        bool, typer.Option("--paced", help="As --unverified, with those that pacing left out.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Records from this time on: ISO 8601 (UTC), or an age: 2h."),
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Records before this time.")] = None,
    topic: Annotated[str | None, typer.Option(help="Only this input topic.")] = None,
    partition: Annotated[int | None, typer.Option(min=0, help="Only this partition.")] = None,
    from_offset: Annotated[int | None, typer.Option(min=0, max=2**62, help="The first offset.")] = None,
    to_offset: Annotated[int | None, typer.Option(min=0, max=2**62, help="The last offset.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count the events and estimate the cost.")
    ] = False,
    compare: Annotated[
        bool, typer.Option("--compare", help="Publish nothing, and show which verdicts this config changes.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="JSON lines: any changes, then the summary.")
    ] = False,
) -> None:
    """Verify stored events again. The new verdicts supersede the old ones, and obey the budgets.

    Exits 0 when done, 2 for bad usage, and 3 if some events still could not be read or checked.
    """
    unverified |= paced
    if not (unverified or dead_letters or since or until or (from_offset, to_offset) != (None, None)):
        raise InputError("Say what to replay: --unverified, --dead-letters, or a range such as --since 2h.")
    now = datetime.now(UTC)
    start, end = _time("--since", since, now), _time("--until", until, now)
    if (start and end and start >= end) or (to_offset is not None and (from_offset or 0) > to_offset):
        raise InputError("The range ends before it starts.")

    from sidecar.config import load
    from sidecar.replay import replayer as replaying
    from sidecar.replay.selection import Selection

    changes = 0

    def show_change(old: Standing | None, new: Verdict) -> None:
        nonlocal changes
        if compare and not replaying.cut_short(new) and _differs(old, new):
            changes += 1
            typer.echo(_change_as_json(old, new) if as_json else _change(old, new))

    selection = Selection(
        unverified, dead_letters, start, end, topic, partition, from_offset, to_offset, paced
    )
    mode: Mode = "dry_run" if dry_run else "compare" if compare else "publish"
    report = run_async(replaying.replay(load(config), selection, mode, show_change))
    typer.echo(_summary_as_json(report, mode, changes) if as_json else _summary(report, mode, changes))
    faults = {"gone", "no_record", "no_config"}
    if unverified or dead_letters:
        faults.add("unreadable")
    undone = report.unverified or faults & report.left.keys()
    raise typer.Exit(3 if undone and not dry_run else 0)


def _time(option: str, text: str | None, now: datetime) -> datetime | None:
    if text is None:
        return None
    try:
        if text.endswith(("s", "m", "h", "d")):
            return now - timedelta(seconds=TypeAdapter(Seconds).validate_python(text))
        time = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"{option} takes a time such as 2026-03-01T09:00Z, or an age such as 2h or 7d."
        ) from None
    # Kafka reads negative times as special offsets.
    return max(time if time.tzinfo else time.replace(tzinfo=UTC), datetime(1971, 1, 1, tzinfo=UTC))


def _differs(old: Standing | None, new: Verdict) -> bool:
    """An earlier replay asked for no retry, whatever its config said."""
    if old is None or old.outcome != new.outcome:
        return True
    return old.action != new.action and not (old.supersedes and new.action == "retry")


def _change(old: Standing | None, new: Verdict) -> str:
    before = f"{old.outcome} ({'review' if old.by_a_person else old.action})" if old else "no verdict"
    return printable(f"{new.agent}/{new.event_id}: {before} -> {new.outcome} ({new.action}): {new.reason}")


def _change_as_json(old: Standing | None, new: Verdict) -> str:
    before = old and {
        "id": old.id,
        "outcome": old.outcome,
        "action": old.action,
        "decided_by": old.decided_by,
    }
    return json.dumps({"before": before, "after": new.model_dump(mode="json")})


def _summary(report: Report, mode: Mode, changes: int) -> str:
    events, spend = f"{report.events:,} event{'' if report.events == 1 else 's'}", _spend(report.usage)
    lines = [
        {
            "dry_run": f"Would verify {events}. Estimate: {spend}.",
            "compare": f"Compared {events}: {changes:,} would change. Nothing was published. Spent: {spend}.",
            "publish": f"Verified {events} again, and published {report.published:,}. Spent: {spend}.",
        }[mode]
        if report.events
        else "Nothing to replay."
    ]
    lines += [
        f"{count:>9,}  {old or 'no verdict'} -> {new}" for (old, new), count in report.outcomes.most_common()
    ]
    lines += [
        f"{count:>9,}  could not be checked: {cause}" for cause, count in report.unverified.most_common()
    ]
    lines += [f"{count:>9,}  left alone: {_LEFT[reason]}" for reason, count in report.left.most_common()]
    return printable("\n".join(lines), lines=True)


def _spend(usage: Usage) -> str:
    if not usage.calls:
        return "no judge calls"
    cost = "an unknown cost" if usage.cost_usd is None else f"${usage.cost_usd:,.4f}"
    return f"{usage.calls:,} judge calls, {usage.input_tokens + usage.output_tokens:,} tokens, {cost}"


def _summary_as_json(report: Report, mode: Mode, changes: int) -> str:
    return json.dumps(
        {
            "mode": mode,
            "events": report.events,
            "published": report.published,
            **({"changed": changes} if mode == "compare" else {}),
            "usage": report.usage.model_dump(),
            "outcomes": [
                {"before": old, "after": new, "events": n} for (old, new), n in report.outcomes.items()
            ],
            "unverified": report.unverified,
            "left": report.left,
        }
    )
