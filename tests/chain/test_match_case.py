from unittest.mock import Mock

from sidecar.chain.settings import Match
from sidecar.events import AgentOutput
from sidecar.telemetry import logs


def test_a_match_that_misses_only_by_case_is_pointed_out_once(monkeypatch):
    monkeypatch.setattr(logs, "log", log := Mock())
    match = Match(agent="harbour-*")
    agents = ("harbour-1", "airport", "Harbour-1", "HARBOUR-2")
    assert [match.fits(AgentOutput(agent=name, output="a")) for name in agents] == [True, False, False, False]
    assert [call.kwargs for call in log.warning.call_args_list] == [{"field": "agent", "match": "harbour-*"}]
