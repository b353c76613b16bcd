"""The process that `Inspector` starts. Its order comes from that parent alone, and its answer is JSON."""

import contextlib
import io
import json
import pickle
import sys
from collections.abc import Iterator

from sidecar import background
from sidecar.config import Config
from sidecar.errors import SidecarError
from sidecar.inspection.inspect import inspect_file
from sidecar.inspection.page import page
from sidecar.verifier import Verifier


def main() -> None:
    config, export, name, embeddings, judge = pickle.load(sys.stdin.buffer)
    upload = io.BytesIO(export)
    upload.name = name
    try:
        # Standard output is for the answer, and some libraries print.
        with contextlib.redirect_stdout(sys.stderr), contextlib.ExitStack() as stack:
            if judge:
                judge = stack.enter_context(_within_budgets(config))
            report = inspect_file(upload, config, semantic=embeddings, judge=judge)
        answer = {"report": report.model_dump(mode="json"), "page": page(report)}
    except SidecarError as error:
        answer = {"error": str(error)}
    json.dump(answer, sys.stdout)


@contextlib.contextmanager
def _within_budgets(config: Config) -> Iterator[Verifier]:
    """Spends through the ledger, as one more replica."""
    from sidecar.inspection import judging
    from sidecar.kafka.cluster import Cluster
    from sidecar.service.shared import budgets

    verifier, stack = judging.prepare(config, None, None), contextlib.AsyncExitStack()
    if not config.budgets:
        yield verifier
        return
    cluster = Cluster(config.kafka, config.topics)
    try:
        # A verifier's sync calls run on that loop, and the pool must share it.
        background.wait(stack.enter_async_context(cluster))
        background.wait(
            stack.enter_async_context(budgets.attach(cluster, verifier.config.budgets, verifier.resources))
        )
        yield verifier
    finally:
        background.wait(stack.aclose())
