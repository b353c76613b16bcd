import shutil

import pytest

from sidecar.testing import ScriptedServer
from tests.support.needs import need
from tests.support.review import TOKENS, Console, console
from tests.support.service import Site


class RunningConsole:
    """One running console. Tests keep apart by using a tenant each."""

    def __init__(self, site, url):
        self.site, self.url = site, url
        self.ana, self.ben, self.outsider = (
            Console(url, Authorization=f"Bearer {token}") for token in TOKENS.values()
        )

    def pending(self, tenant, count):
        return self.ana.pending(count, tenant=tenant)


@pytest.fixture(scope="package")
def judge():
    criteria = ("relevance", "completeness", "instruction_following", "safety")
    with ScriptedServer({"note": "Fine.", **dict.fromkeys(criteria, True)}) as server:
        yield server


@pytest.fixture(scope="package")
def running(kafka, tmp_path_factory, judge):
    reviewers = {name: {"token_env": f"TOKEN_{name}"} for name in TOKENS}
    reviewers["outsider"]["tenants"] = ["theirs"]
    sections = {
        "console": {"reviewers": reviewers, "max_upload_mb": 1},
        "chains": {
            "support": {"match": {"agent": "support"}, "stages": ["pii"]},
            "runs": {"scope": "conversation", "stages": ["stuck"]},
        },
        "drift": {"reference": 100},
        "judges": {"scripted": judge.settings()},
    }
    with pytest.MonkeyPatch.context() as patch, Site(kafka, tmp_path_factory.mktemp("console")) as site:
        for name, token in TOKENS.items():
            patch.setenv(f"TOKEN_{name}", token)
        with console(site, "verify", "conversations", "monitor", **sections) as url:
            yield RunningConsole(site, url)


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it must end before other modules' tests begin."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    need(chromium, "needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(running, browser):
    """A signed-in page, which must raise no error and ask no other host for anything."""
    with browser.new_context(base_url=running.url) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on(
            "request",
            lambda request: request.url.startswith((running.url, "blob:")) or faults.append(request.url),
        )
        page.goto("/lookup")
        page.get_by_label("Your reviewer token").fill(TOKENS["ana"])
        page.keyboard.press("Enter")
        page.wait_for_url("/lookup")
        yield page
    assert not faults
