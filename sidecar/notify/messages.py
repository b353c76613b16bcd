"""A digest as the body of a request: plain JSON, or a Slack message."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlencode

from sidecar.notify.digest import Digest, Notice
from sidecar.text.names import printable

_SLACK_LINES = 10
_LONGEST_NAME = 120
_LONGEST_LINK = 600
_HEADLINES = {
    "escalation": ("verdict was escalated for review", "verdicts were escalated for review"),
    "drift": ("drift alert", "drift alerts"),
    "budget": ("budget notice", "budget notices"),
    "judge": ("judge notice", "judge notices"),
    "new_failure": ("failure kind is new or surging", "failure kinds are new or surging"),
}


def as_json(digest: Digest, console: str) -> dict[str, Any]:
    notices = [
        {
            **notice.model_dump(),
            "first": _time(notice.first),
            "last": _time(notice.last),
            "text": _sentence(notice),
            "url": console + _page(notice),
        }
        for notice in _in_order(digest)
    ]
    return {
        "schema_version": 1,
        "id": digest.id,
        "event": digest.event,
        "time": _time(digest.opened),
        "text": _headline(digest),
        "url": console + _home(digest),
        "count": digest.count,
        "notices": notices,
        "others": digest.others,
    }


def as_slack(digest: Digest, console: str) -> dict[str, Any]:
    """Names go only into the `text` elements of rich text, in which Slack reads no markup, mention or link."""
    headline, shown = _headline(digest), _in_order(digest)[:_SLACK_LINES]
    lines = [_line(_sentence(notice), console + _page(notice)) for notice in shown]
    if rest := digest.count - sum(notice.count for notice in shown):
        lines.append(_line(f"And {rest:,} more.", console + _home(digest)))
    listed = {"type": "rich_text_list", "style": "bullet", "elements": lines}
    return {
        "text": headline,
        "blocks": [
            {"type": "header", "text": {"type": "plain_text", "text": headline}},
            {"type": "rich_text", "elements": [listed]},
        ],
        "unfurl_links": False,
    }


def _line(text: str, url: str) -> dict[str, Any]:
    parts = [{"type": "text", "text": f"{text} "}, {"type": "link", "url": url, "text": "Open"}]
    return {"type": "rich_text_section", "elements": parts}


def _in_order(digest: Digest) -> list[Notice]:
    """Largest first. A judge's ups and downs lead, in order of time, so that the last one says how it stands."""
    return sorted(
        digest.notices.values(),
        key=lambda notice: (0, notice.last) if notice.type.startswith("judge_") else (1, -notice.count),
    )


def _headline(digest: Digest) -> str:
    one, many = _HEADLINES[digest.event]
    return f"{digest.count:,} {one if digest.count == 1 else many}"


def _sentence(notice: Notice) -> str:
    said = {role: printable(name, _LONGEST_NAME) for role, name in notice.about.items()}
    facts: dict[str, Any] = notice.facts
    who = f"“{said.get('agent')}”" + (f" (tenant “{said['tenant']}”)" if "tenant" in said else "")
    match notice.type:
        case "escalated":
            why = f": {said['why']}" if "why" in said else ""
            return f"{notice.count:,} from {who} in the queue “{said['queue']}”{why}."
        case "unverified":
            return f"{notice.count:,} from {who} could not be verified: {said['cause']}."
        case "new":
            return f"New for {who}: {said['failure_kind']}."
        case "surging":
            now = f"{facts['failures']:,} of {facts['verdicts']:,} verdicts this hour"
            usual = f"{facts['usual_share']:.1%} in the day before"
            return f"Surging for {who}: {said['failure_kind']}, in {now}, against {usual}."
        case "drifted":
            change = f"{said['signal']} went from {facts['before']:.3g} to {facts['after']:.3g}."
            return f"“{said['stream']}”: {printable(facts['summary'], 300) or change}"
        case "judge_down":
            return f"The judge “{said['judge']}” is down: it {printable(facts['problem'], 300)}."
        case "judge_back":
            return f"The judge “{said['judge']}” answers again."
    whose = f" for “{said['name']}”" if said.get("name") else ""
    return f"The budget {said['budget']}{whose} is {facts['percent']}% used. It renews at {facts['renews']}."


def _home(digest: Digest) -> str:
    return {"escalation": "/", "drift": "/drift", "new_failure": "/report"}.get(digest.event, "/overview")


def _page(notice: Notice) -> str:
    if notice.type == "escalated" and notice.count == 1:
        page = f"/items/{quote(notice.examples[0].verdict_id or '', safe='')}"
    elif notice.type == "escalated":
        filters = {key: name for key, name in notice.about.items() if key in ("queue", "tenant")}
        page = "/?" + urlencode(sorted(filters.items()))
    elif notice.type == "drifted":
        page = "/drift?" + urlencode({"stream": notice.about["stream"]})
    elif notice.type == "surging":
        page = "/report?" + urlencode({"agent": notice.about["agent"], "since": "24h"})
    elif notice.type in ("new", "unverified"):
        page = "/lookup?" + urlencode({"id": notice.examples[0].event_id})
    else:
        page = "/overview"
    return page if len(page) <= _LONGEST_LINK else "/"


def _time(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%FT%TZ}"
