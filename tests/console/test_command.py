import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.errors import InputError
from tests.support.review import TOKENS, decisions, escalate

HOSTILE = "\x1b]0;title\x07\x1b[2J[bold]\u202e\r"


def review(*arguments, **given):
    return command("review", *arguments, **given)


def command(*arguments, typed=None, token=None):
    """On a thread, since the command runs an event loop, and so may a browser's driver."""
    words, env = list(map(str, arguments)), {"SIDECAR_REVIEW_TOKEN": token}
    with ThreadPoolExecutor(1) as thread:
        return (
            thread.submit(CliRunner().invoke, app, words, typed, env, catch_exceptions=False).result().stdout
        )


def test_the_queue_is_listed_and_worked_through_with_agent_text_kept_inert(running):
    escalate(
        running.site, "w1", tenant="cli", output=HOSTILE, agent=HOSTILE, reason=HOSTILE, event_id=HOSTILE
    )
    escalate(running.site, "w2", "w3", "w4", tenant="cli", kind="card")
    running.pending("cli", 4)
    where = "--url", running.url, "--tenant", "cli"
    shown = review("list", "--groups", *where, token=TOKENS["ben"])
    assert "(+2 similar)" in shown
    shown += review("work", *where, typed="t\nToo rude\nc\nBetter\ng\na\ny\n", token=TOKENS["ben"])
    assert not set(shown) & set("\x1b\x07\u202e\r")
    assert "[bold]" in shown
    assert shown.endswith("Nothing more to review.\n")
    first, *rest = decisions(running.site, 4, "cli")
    assert (first["repaired_output"], first["reason"]) == ("Better", "Corrected in review: Too rude")
    assert [verdict["outcome"] for verdict in rest] == ["pass"] * 3
    with pytest.raises(InputError, match="Set SIDECAR_REVIEW_TOKEN"):
        review("list", *where)


def test_with_kafka_alone_an_item_is_decided_by_its_event_id_and_exported(running):
    escalate(running.site, "k1", tenant="direct")
    running.pending("direct", 1)
    config = "--config", running.site.config_file()
    assert review(*config, "decide", "event-k1", "reject", "--reviewer", "cy").startswith("Rejected.")
    with pytest.raises(InputError, match="cy has already rejected it"):
        review("decide", "k1", "approve", "--url", running.url, token=TOKENS["ana"])
    label = json.loads(review("export", "--tenant", "direct", *config))
    assert (label["verdict_id"], label["label"], label["reviewer"]) == ("k1", "fail", "cy")
