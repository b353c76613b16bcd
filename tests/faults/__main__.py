"""The full fault campaign, on three brokers. Run it with `make faults`."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from sidecar.kafka.local import LocalKafka
from tests.faults.campaign import Campaign
from tests.support.service import Site

KINDS = [
    "kill", "kill", "freeze", "roll", "kill_broker", "add_partition", "judge_hangs", "judge_limits",
    "judge_babbles", "lose_collector",
]  # fmt: skip

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--events", type=int, default=200_000)
parser.add_argument("--faults", type=int, default=50)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--delivery", nargs="+", default=["at_least_once", "exactly_once"])
options = parser.parse_args()

faults = (KINDS * options.faults)[: options.faults]
random.Random(options.seed).shuffle(faults)
failed = False
for delivery in options.delivery:
    folder = Path(tempfile.mkdtemp(prefix="faults-"))
    print(f"The replicas' logs are in {folder}.", file=sys.stderr)
    with LocalKafka(brokers=3) as kafka, Site(kafka.bootstrap, folder) as site:
        campaign = Campaign(site, kafka, events=options.events, delivery=delivery, seed=options.seed)
        violations = campaign.run(faults)
    print(campaign.summary(faults))
    print(f"Violations: {violations or 'none'}", flush=True)
    failed = failed or bool(violations)
sys.exit(failed)
