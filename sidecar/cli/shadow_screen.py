"""The part of `sidecar report` that compares shadow chains with the live ones."""

from collections.abc import Iterator
from typing import Any

from sidecar.cli.terminal import printable
from sidecar.console.wording import money

_EXAMPLES = 5


def print_trials(trials: list[Any]) -> None:
    for trial in trials:
        print("", *map(printable, _lines(trial)), sep="\n")


def _lines(trial: Any) -> Iterator[str]:
    compared = trial["compared"]
    yield (
        f"Shadow chain {trial['chain']} (version {trial['version'][:8]}): {compared:,} events compared, "
        f"{trial['both_flagged']:,} flagged by both, {trial['not_compared']:,} not checked by both"
    )
    for side in ("live", "shadow") if compared else ():
        only, usage = trial[f"only_{side}"], trial[f"{side}_usage"]
        cost = "an unknown cost" if usage["cost_usd"] is None else money(1000 * usage["cost_usd"] / compared)
        yield (
            f"  Flagged by {side} alone: {only['events']:,}. "
            f"Reviewers sided with live on {only['for_live']:,}, and with shadow on {only['for_shadow']:,}."
        )
        yield f"    For 1,000 events it takes {1000 * usage['calls'] / compared:,.0f} judge calls, at {cost}."
    for each in trial["examples"][:_EXAMPLES]:
        live, shadow = (side["failure_kind"] or side["outcome"] for side in (each["live"], each["shadow"]))
        yield f"  {each['live']['agent']}/{each['live']['event_id']}: live {live}, shadow {shadow}"
