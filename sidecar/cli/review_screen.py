"""The review queue in a terminal. All text from agents, judges and people passes through `printable`."""

import asyncio
import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import uuid
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import typer
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from sidecar.cli.review_api import Api, item_path
from sidecar.cli.terminal import STYLES, printable
from sidecar.console.wording import money, plural, pretty, relative
from sidecar.errors import InputError
from sidecar.review.highlight import Layout
from sidecar.review.item import Choice
from sidecar.review.listing import Detail, Summary
from sidecar.review.superseding import STATUS

SENT = "Sent. It takes effect when the review role reads it."
_PARTS = {"task": "Task", "output": "Output", "calls": "Tool calls", "sources": "Sources"}
_DECISIONS = {"a": "approve", "d": "dismiss", "r": "reject", "c": "reject"}
_PAUSE_SECONDS = 0.7
"""Keys pressed this soon after an item appears were meant for the one before, and are dropped."""


def print_list(items: list[Any], queues: Any, as_json: bool) -> None:
    console = Console(soft_wrap=True)
    for fields in items:
        if as_json:
            print(json.dumps(fields))
            continue
        item = Summary.model_validate(fields)
        word = item.outcome if item.status == "pending" else item.status
        owner = "/".join(filter(None, (item.tenant, item.agent, item.event_id)))
        more = f" (+{item.group_size - 1:,} similar)" if item.group_size and item.group_size > 1 else ""
        console.print(
            Text.assemble(
                (printable(item.id), "dim"),
                (f"  {word:<10}", f"bold {STYLES.get(word, '')}"),
                f"{printable(item.queue):<9} {relative(item.settled or item.arrived):<11}",
                (printable(owner), "cyan"),
                (more, "bold"),
                f"  {printable(item.reason)}",
            )
        )
    overflow = f", and {queues['overflow']:,} more on the topic" if queues["overflow"] else ""
    print(f"{len(items):,} shown; {queues['pending']:,} pending{overflow}.", file=sys.stderr)


def print_item(fields: Any, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(fields))
        return
    console, item = Console(), Detail.model_validate(fields)
    owner = " · ".join(filter(None, (item.event_id, item.agent, item.tenant, item.queue, item.status)))
    console.rule(Text(printable(owner)), align="left", style="dim")
    console.print(_outcome(item.outcome, item.verdict.reason or "The content has been removed."))
    passages = Layout(item.event, item.verdict).passages if item.event else []
    for part, members in groupby(passages, lambda each: each.part):
        console.print(f"\n{_PARTS[part]}", style="bold")
        for passage in members:
            text = Text.assemble((f"{printable(passage.title)}: " if passage.title else "", "dim"))
            for kind in dict.fromkeys(passage.flags):
                text.append(f"[{printable(kind)}] ", "bold red")
            for piece in passage.pieces:
                text.append(printable(piece.text, lines=True), "bold red underline" if piece.kinds else "")
            console.print(Padding(text, (0, 0, 0, 2), expand=False))
    console.print("\nStages", style="bold")
    for result in item.verdict.stages:
        cost = f" ({money(result.usage.cost_usd)})" if result.usage.calls else ""
        line = _outcome(result.outcome, f"{result.stage}{cost}: {result.reason}".removesuffix(": "))
        console.print(Padding(line, (0, 0, 0, 4 if result.parent else 2), expand=False))
    for made in item.decisions:
        note = f": {made.note}" if made.note else ""
        decision = "correct" if made.corrected else made.decision
        console.print(
            Text(printable(f"{made.reviewer}: {decision} ({made.effect}), {relative(made.time)}{note}"))
        )


def as_output(text: str, item: Any) -> Any:
    """A correction of a JSON output, or of calls, is JSON."""
    if isinstance(Detail.model_validate(item).draft, str | None):
        return text
    try:
        return json.loads(text)
    except ValueError as error:
        raise InputError(f"The output is JSON, and the correction is not: {error}.") from None


def _verb(ruling: dict[str, Any], others: int) -> Choice | Literal["correct"]:
    if "corrected_output" in ruling:
        return "correct"
    decision: Choice = ruling["decision"]
    return "dismiss" if others and decision == "approve" else decision


async def agreed(api: Api, item: Any, ruling: dict[str, Any]) -> bool:
    """Shows what a decision for a group covers, and asks once."""
    others = {"item": 0, "identical": item["identical"], "group": item["similar"]}[ruling["scope"]]
    if not others:
        return True
    if ruling["scope"] == "group":
        print(f"The fault is {printable(item['failure_kind'] or 'the same')}, as in:")
        for other in await api.call("GET", "items", group=item["group"], limit=5):
            print(f"  {printable(other['event_id'])}: {printable(other['excerpt'])}")
    alike = "identical item" if ruling["scope"] == "identical" else "other item"
    print(f"{_verb(ruling, others).capitalize()} this and {plural(others, alike)}? [y/n]", flush=True)
    return await asyncio.to_thread(_key) == "y"


def said(ruling: dict[str, Any], ruled: Any) -> str:
    if ruled["result"] == "sent":
        return SENT
    verb = _verb(ruling, ruled["others"])
    done = "Corrected" if verb == "correct" else STATUS[verb].capitalize()
    others = f", with {plural(ruled['others'], 'other')}" if ruled["others"] else ""
    new = printable(ruled["superseded_by"])
    undo = f" To take it back: sidecar review undo {printable(ruled['id'])}" if others else ""
    return f"{done}{others}. The new verdict is {new}.{undo}"


async def work(api: Api, queue: str | None, tenant: str | None) -> None:
    seen: list[str] = []
    tab = uuid.uuid4().hex
    while item := await api.call("POST", "next", {"queue": queue, "tenant": tenant, "skip": seen[-200:]}):
        seen.append(item["id"])
        path = item_path(item["id"])
        print_item(item)
        renewing = asyncio.create_task(_renew(api, path, tab))
        try:
            if sys.stdin.isatty():
                await asyncio.sleep(_PAUSE_SECONDS)
            if not await _settle(api, path, item):
                return
        finally:
            renewing.cancel()
            await api.call("DELETE", f"{path}/claim", tab=tab)
    print("Nothing more to review.")


async def _settle(api: Api, path: str, item: Any) -> bool:
    """False when the reviewer wants to stop."""
    scopes = [("item", "this one")]
    scopes += [("identical", f"+{item['identical']:,} identical")] if item["identical"] else []
    scopes += [("group", f"+{item['similar']:,} similar")] if item["similar"] > item["identical"] else []
    note = None
    while True:
        widen = f"  [g] scope: {scopes[0][1]}" if len(scopes) > 1 else ""
        print(f"\n[a]pprove  [d]ismiss  [r]eject  [c]orrect  no[t]e  [n]ext  [q]uit{widen}", flush=True)
        key = await asyncio.to_thread(_key)
        if key in ("n", "q"):
            return key == "n"
        if key == "g":
            scopes.append(scopes.pop(0))
        elif key == "t":
            print("Note: ", end="", flush=True)
            note = (await asyncio.to_thread(sys.stdin.readline)).strip() or None
        elif key in _DECISIONS:
            ruling = {
                "decision": _DECISIONS[key],
                "note": note,
                "scope": scopes[0][0],
                "as_of": item["as_of"],
            }
            try:
                if key == "c":
                    ruling["corrected_output"] = as_output(await asyncio.to_thread(_correction, item), item)
                if not await agreed(api, item, ruling):
                    continue
                print(said(ruling, await api.call("POST", f"{path}/decision", ruling)))
            except InputError as error:
                print(printable(str(error)), file=sys.stderr)
            else:
                return True


async def _renew(api: Api, path: str, tab: str) -> None:
    with contextlib.suppress(InputError):
        while True:
            claimed = await api.call("PUT", f"{path}/claim", tab=tab)
            await asyncio.sleep(claimed["seconds"] / 3)


def _key() -> str:
    """A key from a terminal, or a line from a pipe."""
    try:
        return typer.getchar().lower() if sys.stdin.isatty() else input().strip().lower()
    except (KeyboardInterrupt, EOFError):
        return "q"


def _correction(item: Any) -> str:
    if not (text := _edited(item)).strip():
        print("The correction is empty. Send an empty output? [y/n]", flush=True)
        if _key() != "y":
            raise InputError("Nothing was sent.")
    return text


def _edited(item: Any) -> str:
    """From the user's editor, or the next line of a pipe."""
    if not sys.stdin.isatty():
        if not (line := sys.stdin.readline()):
            raise InputError("The input ended before the correction.")
        return line.rstrip("\r\n")
    output = Detail.model_validate(item).draft
    before = "" if output is None else pretty(output)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "output.txt")
        path.write_text(before, "utf-8")
        try:
            subprocess.run([*shlex.split(editor), path], check=True)
        except (OSError, subprocess.CalledProcessError):
            raise InputError(f"The editor {editor} failed; set EDITOR.") from None
        edited = path.read_text("utf-8").removesuffix("\n")
    if edited == before.removesuffix("\n"):
        raise InputError("The output was left as it was.")
    return edited


def _outcome(outcome: str, text: str) -> Text:
    return Text.assemble((outcome, f"bold {STYLES.get(outcome, 'dim')}"), " ", printable(text))
