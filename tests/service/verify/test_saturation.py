"""The service stays alive, and in its group, while `entailment` has more work than the CPU can do."""

from sidecar.models.library import Library
from sidecar.models.settings import DEFAULT_NLI
from tests.support.saturation import saturate


def test_health_answers_and_the_partition_is_kept_under_a_backlog_of_inference(site):
    Library().pull(DEFAULT_NLI, "cross-encoder")
    run = saturate(site, seconds=9)
    assert run.statuses == {200}
    assert len(run.members) == 1
    assert 0 < len(run.verdicts) < run.sent
    assert len({verdict["event_id"] for verdict in run.verdicts}) == len(run.verdicts)
    assert {verdict["outcome"] for verdict in run.verdicts} <= {"pass", "fail", "uncertain"}
