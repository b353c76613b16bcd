"""The overview's figures, and what it says of trouble."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.kafka.local import LocalKafka
from sidecar.testing import Reply, ScriptedServer
from sidecar.testing.script import PASSING
from tests.console.conftest import browsing
from tests.support.review import Console, console, decisions, escalate
from tests.support.service import Site, wait_for


@pytest.fixture(autouse=True)
def _lag_is_read_often(monkeypatch):
    monkeypatch.setattr("sidecar.service.review.clocks._LAG_SECONDS", 0.5)


@pytest.fixture
def broker():
    """One of its own, for a test that stops it."""
    with LocalKafka() as kafka:
        yield kafka


@pytest.fixture
def page(browser):
    with browsing(browser) as context:
        yield context.new_page()


def shows(page, selector, text):
    def there():
        page.reload()
        return text in " ".join(" ".join(page.locator(selector).all_inner_texts()).split())

    # A reload is costly, and the figures change at most twice a second.
    return wait_for(lambda: there() or time.sleep(0.4), text)


def test_a_backlog_and_a_paused_broker_are_shown_and_a_decision_outlasts_the_pause(
    broker, page, monkeypatch, tmp_path
):
    monkeypatch.setattr("sidecar.console.broker._SILENT_SECONDS", 3)
    with Site(broker.bootstrap, tmp_path) as site, console(site) as url:
        site.send(*({"output": f"Answer {number}."} for number in range(400)))
        escalate(site, "paused")
        Console(url).pending(1)
        item = page.context.new_page()
        with item.expect_response("**/claim?*"):
            item.goto(f"{url}/items/paused")
        page.goto(f"{url}/overview")
        assert shows(page, ".tiles", "Waiting 400")
        with monkeypatch.context() as later:
            later.setattr("sidecar.console.pages.time", SimpleNamespace(time=lambda: time.time() + 600))
            assert shows(page, "#stale", "These figures are behind. The review role")
        group = broker._jvms[0]._keeper.pid
        os.killpg(group, signal.SIGSTOP)
        try:
            with monkeypatch.context() as paused:
                paused.setattr("sidecar.kafka.cluster._PUBLISH_SECONDS", 1)
                item.keyboard.press("r")
                item.get_by_text("may or may not take effect").wait_for()
            assert shows(page, "#broker-away", "Kafka is not answering.")
            assert "Kafka is not answering." in Console(url).get("/").text
        finally:
            os.killpg(group, signal.SIGCONT)
        item.get_by_text("Rejected event-paused").wait_for()
        assert len(decisions(site, 1)) == 1
        wait_for(lambda: page.reload() and not page.locator("#broker-away").count())


def test_a_judge_that_is_down_holds_up_one_event_and_a_replay_counts_as_checked(site, page):
    up = threading.Event()
    with ScriptedServer(lambda call: PASSING if up.is_set() else Reply(status=401)) as server:
        sections = {
            "judges": {"main": server.settings()},
            "chains": {"slow": {"match": {"agent": "slow"}, "stages": ["confidence"]}},
        }
        with console(site, "verify", **sections) as url:
            Console(url)
            quick = [{"agent": "quick", "output": f"Answer {number}."} for number in range(300)]
            site.send({"agent": "slow", "input": "Why?", "output": "Because."}, b"not JSON", *quick)
            page.goto(f"{url}/overview")
            assert shows(page, ".outage", "The judge main is down.")
            for figure in ("Verdicts 300 300 not checked", "Waiting 1 to be", "Dead letters 1 See"):
                assert shows(page, ".tiles", figure)
            up.set()
            assert shows(page, ".tiles", "Verdicts 301 300 not checked")
            wait_for(lambda: page.reload() and not page.locator(".outage").count())

            for rest in (["secrets"], [{"predicate": {"max_length": 9}}]):
                chains = sections["chains"] | {"rest": {"stages": rest, "on_fail": "reject"}}
                config = site.config_file(**sections | {"chains": chains})
                # Playwright has this thread's event loop.
                with ThreadPoolExecutor(1) as thread:
                    command = ["replay", "--config", str(config), "--since", "1h"]
                    result = thread.submit(CliRunner().invoke, app, command).result()
                assert result.exit_code == 0, result.output
            assert shows(page, ".legend", "fail 290 pass 11")
            assert shows(page, ".tiles", "Verdicts 301 0 not checked")
