import json
import subprocess
import sys

from rich.console import Console

from sidecar.cli.estimate import show_estimate
from sidecar.evaluation.estimate import Estimate
from sidecar.events import Usage
from tests.support.failure_rates import verdict

PAID = Usage(calls=2, input_tokens=900, output_tokens=100, cost_usd=0.001)


def shown(*verdicts):
    estimate, console = Estimate(10, cpu_clock=iter([5, 7]).__next__), Console(width=120)
    for each in verdicts:
        estimate.add(each)
    with console.capture() as captured:
        show_estimate(estimate, console)
    return " ".join(captured.get().split())


def test_a_sample_is_scaled_to_a_month():
    escalated = verdict("fail").model_copy(update={"action": "escalate"})
    text = shown(*[verdict("pass", usage=PAID)] * 90, *[escalated] * 10)
    assert "Events 25,920,000" in text
    assert "Judge cost $0.000900 $23,328.00 $21,796.23 to $24,859.77" in text
    assert "Escalations 10.00% 2,592,000" in text
    assert "Cores 20.00 ms 0.20" in text


def test_events_cut_short_do_not_make_the_chain_look_cheap():
    text = shown(verdict("pass", usage=PAID), *[verdict("unverified", "budget")] * 9)
    assert "Judge cost $0.001000" in text
    assert "not fully checked: 9 budget" in text


def test_an_unknown_cost_is_not_zero():
    assert "Judge cost unknown" in shown(
        verdict("pass", usage=Usage(calls=1, cost_usd=None)), verdict("pass")
    )


def test_the_command_projects_from_a_file():
    rows = "".join(json.dumps({"output": text}) + "\n" for text in ["Hello", "Card 4111 1111 1111 1111"])
    command = [sys.executable, "-m", "sidecar", "verify", "-", "--estimate", "--rate", "1"]
    done = subprocess.run(command, input=rows, capture_output=True, text=True, check=True)
    assert "Escalations 50.00% 1,296,000" in " ".join(done.stdout.split())
