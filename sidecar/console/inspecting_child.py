"""The process that `Inspector` starts. Its order comes from that parent alone, and its answer is JSON."""

import contextlib
import io
import json
import pickle
import sys

from sidecar.errors import SidecarError
from sidecar.service.inspection.inspect import inspect_file
from sidecar.service.inspection.page import page


def main() -> None:
    config, export, name, embeddings, judge = pickle.load(sys.stdin.buffer)
    try:
        # Standard output is for the answer, and some libraries print.
        with contextlib.redirect_stdout(sys.stderr):
            report = inspect_file(io.BytesIO(export), config, semantic=embeddings, judge=judge, name=name)
        answer = {"report": report.model_dump(mode="json"), "page": page(report)}
    except SidecarError as error:
        answer = {"error": str(error)}
    json.dump(answer, sys.stdout)
