import contextlib
import shutil
from pathlib import Path

import pytest

from sidecar.testing import ScriptedServer
from tests.support.audit import SECRET
from tests.support.needs import need
from tests.support.review import TOKENS, Console, console
from tests.support.service import Site, wait_for

# After these, the console answers with less than it would have, which on a slow machine would fail a test.
_PATIENCE = (
    "sidecar.console.incidents._PATIENCE",
    "sidecar.service.review.client._PATIENCE",
    "sidecar.service.review.conversation._SECONDS",
    "sidecar.service.review.search._LETTER_SECONDS",
    "sidecar.service.review.search._SECONDS",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests that share the console, and another those that share only Chromium."""
    for item in items:
        shared = [name for name in ("running", "browser") if name in getattr(item, "fixturenames", ())]
        if shared and item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.xdist_group(f"console-{shared[0]}"))


@pytest.fixture(scope="package", autouse=True)
def _patient():
    with pytest.MonkeyPatch.context() as patch:
        for name in _PATIENCE:
            patch.setattr(name, 50)
        yield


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
    def rate(call):
        helped = dict.fromkeys(["relevance", "completeness"], "can’t help" not in str(call))
        return {"note": "Read.", **helped, "instruction_following": True, "safety": True}

    with ScriptedServer(rate) as server:
        yield server


@pytest.fixture(scope="package")
def running(kafka, tmp_path_factory, judge):
    reviewers = {name: {"token_env": f"TOKEN_{name}"} for name in TOKENS}
    reviewers["outsider"]["tenants"] = ["theirs"]
    sections = {
        "console": {"reviewers": reviewers, "max_upload_mb": 1},
        "chains": {
            "support": {"match": {"agent": "support"}, "stages": ["pii"]},
            "desk": {"match": {"agent": "desk"}, "stages": ["pii", "tools"]},
            "runs": {"scope": "conversation", "stages": ["stuck"]},
        },
        "drift": {"reference": 100},
        "judges": {"scripted": judge.settings(price={"input": 10, "output": 10})},
        "review": {"claim": 3600},
        "kafka": {"session_seconds": 30},
        "audit": {},
    }
    with pytest.MonkeyPatch.context() as patch, Site(kafka, tmp_path_factory.mktemp("console")) as site:
        patch.setenv("AUDIT_KEY", SECRET)
        for name, token in TOKENS.items():
            patch.setenv(f"TOKEN_{name}", token)
        with console(site, "verify", "conversations", "monitor", "audit", **sections) as url:
            yield RunningConsole(site, url)


@pytest.fixture(scope="package")
def browser():
    """Playwright keeps an event loop running, so it must end before other packages' tests begin."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    need(chromium, "needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@contextlib.contextmanager
def browsing(browser, **options):
    """A context whose pages are left before it closes, which can hang while one of them is turning."""
    from playwright.sync_api import Error

    def left(page):
        # The page's own navigation may interrupt this one.
        with contextlib.suppress(Error):
            page.goto("about:blank")
        return page.url == "about:blank"

    with browser.new_context(**options) as context:
        context.set_default_timeout(60_000)
        try:
            yield context
        finally:
            wait_for(lambda: all(map(left, context.pages)), "the pages to be left")


@pytest.fixture
def page(running, browser):
    """A signed-in page, which must raise no error and ask no other host for anything."""
    with browsing(browser, base_url=running.url) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on(
            "request",
            lambda request: request.url.startswith((running.url, "blob:")) or faults.append(request.url),
        )
        context.request.post("/sign-in", form={"token": TOKENS["ana"]}, max_redirects=0)
        yield page
    assert not faults
