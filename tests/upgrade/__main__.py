"""Runs an older version, and then this one on the same group, topics and state. Run it with `make upgrade`."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from sidecar.kafka.local import LocalKafka
from tests.support.service import Site
from tests.upgrade.handover import Handover

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("older", help="a checkout's path, or a git revision")
parser.add_argument("--delivery", nargs="+", default=["at_least_once", "exactly_once"])
options = parser.parse_args()

failed = False
with contextlib.ExitStack() as stack:
    older = Path(options.older)
    if not (older / "sidecar").is_dir():
        older = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "archive", "--end-of-options", options.older])
        subprocess.run(["tar", "-x", "-C", older], input=archive, check=True)
    # The older version may need packages that this one has dropped, so it gets those that it pinned.
    packages = stack.enter_context(tempfile.TemporaryDirectory())
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--require-hashes", "--no-deps"]
    subprocess.run([*pip, "--target", packages, "-r", older / "requirements" / "runtime.txt"], check=True)
    broker = os.environ.get("TEST_KAFKA") or stack.enter_context(LocalKafka()).bootstrap
    # Each mode gets one way of upgrading: the older version stops first, or the two overlap.
    for delivery, overlap in zip(options.delivery, (False, True), strict=False):
        folder = Path(tempfile.mkdtemp(prefix="upgrade-"))
        print(f"The logs are in {folder}.", file=sys.stderr)
        with Site(broker, folder) as site:
            handover = Handover(site, older.resolve(), packages, delivery)
            violations = handover.run(overlap)
        print(f"{delivery}, {'overlapping' if overlap else 'after a stop'}: {handover.summary()}")
        print(f"Violations: {violations or 'none'}", flush=True)
        failed = failed or bool(violations)
sys.exit(failed)
