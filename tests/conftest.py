import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from sidecar import exiting

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

gc.set_threshold(50_000, 5, 5)

LOAD_MODELS = (
    "models/", "stages/local/", "stages/rules/test_people", "chain/test_masked_judges", "service/verify/test_unchecked",
)  # fmt: skip
SHARED_BROKER = "TEST_KAFKA"
# Under the product's prefix, it would count as a setting.
if "SIDECAR_TEST_KAFKA" in os.environ:
    os.environ[SHARED_BROKER] = os.environ.pop("SIDECAR_TEST_KAFKA")

# No test may reach a real provider or collector, or read the developer's own settings.
for name in list(os.environ):
    if name.endswith("_API_KEY") or name.startswith(("OTEL_", "SIDECAR_")):
        del os.environ[name]


def pytest_configure(config):
    """With several workers, one broker serves them all."""
    if config.getoption("numprocesses", None) and SHARED_BROKER not in os.environ:
        from sidecar.kafka.local import LocalKafka

        broker = LocalKafka(heap_mb=1024).__enter__()
        config.add_cleanup(lambda: broker.__exit__(None, None, None))
        os.environ[SHARED_BROKER] = broker.bootstrap


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes the tests that load torch, spaCy or the NLI model, since each load takes seconds."""
    for item in items:
        if item.nodeid.removeprefix("tests/").startswith(LOAD_MODELS):
            item.add_marker(pytest.mark.xdist_group("models"))


def pytest_collection_finish():
    """Thousands of tests and modules are not garbage, and need not be looked through again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def kafka():
    """The address of a real broker."""
    if SHARED_BROKER in os.environ:
        yield os.environ[SHARED_BROKER]
        return
    from sidecar.kafka.local import LocalKafka

    with LocalKafka() as broker:
        yield broker.bootstrap


@pytest.fixture
def site(kafka, tmp_path):
    """Topics and a group of this test's own, with the means to run the service on them."""
    from tests.support.service import Site

    with Site(kafka, tmp_path) as site:
        yield site


@pytest.fixture(autouse=True)
def _no_threads_of_earlier_tests():
    """A command that is run in this process would end it, if an earlier test's model were still loading."""
    exiting._unawaited.clear()
