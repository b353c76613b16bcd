"""The full fault campaign, on three brokers. Run it with `make faults`."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from sidecar.kafka.local import LocalKafka
from tests.faults import load
from tests.faults.campaign import Campaign
from tests.support.service import Site

KINDS = [
    "kill", "freeze", "add_partition", "judge_hangs", "judge_limits", "judge_babbles", "lose_collector", "kill_broker",
    "roll", "kill",
]  # fmt: skip

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--events", type=int, default=20_000, help="of the steady traffic")
parser.add_argument("--faults", type=int, default=8, help="besides the four of load, and a last restart")
parser.add_argument("--waiting", type=int, default=100_000, help="the noisy tenant's backlog")
parser.add_argument("--brokers", type=int, default=3)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--delivery", nargs="+", default=["at_least_once", "exactly_once"])
options = parser.parse_args()

faults = (KINDS * options.faults)[: options.faults]
random.Random(options.seed).shuffle(faults)
# The backlog that the first makes lasts until the last restart changes its chain, so every crash happens with it.
faults = [*load.FAULTS[:-1], *faults, load.FAULTS[-1], "restart"]
failed = False
for delivery in options.delivery:
    folder = Path(tempfile.mkdtemp(prefix="faults-"))
    print(f"The replicas' logs are in {folder}.", file=sys.stderr)
    with LocalKafka(brokers=options.brokers) as kafka, Site(kafka.bootstrap, folder) as site:
        campaign = Campaign(
            site,
            kafka,
            events=options.events,
            delivery=delivery,
            seed=options.seed,
            waiting=options.waiting,
            strict=True,
        )
        violations = campaign.run(faults)
    print(campaign.summary(faults))
    print(f"Violations: {violations or 'none'}", flush=True)
    failed = failed or bool(violations)
sys.exit(failed)
