from sidecar.testing import ScriptedServer
from tests.support.opinions import CALLS, approves, event, objects, spec


def test_every_judged_stage_runs_from_kafka(site):
    chains = {kind: {"match": {"agent": kind}, "stages": [spec(kind)]} for kind in CALLS}
    with ScriptedServer(lambda call: objects(call) if "Bad." in call.user else approves(call)) as server:
        judges = dict.fromkeys("abc", server.settings(logprobs=True))
        with site.running(judges=judges, chains=chains, cache={"megabytes": 0}):
            site.send(
                *(
                    event(ticket=f"{id}. ") | {"agent": kind, "id": id}
                    for kind in CALLS
                    for id in ("Good", "Bad")
                )
            )
            verdicts = {
                (each["chain"], each["event_id"]): each for each in site.read("verdicts", 2 * len(CALLS))
            }
            escalations = site.read("escalations", len(CALLS))
    for kind, calls in CALLS.items():
        good, bad = verdicts[kind, "Good"], verdicts[kind, "Bad"]
        assert (good["outcome"], good["usage"]["calls"]) == ("pass", calls), good["reason"]
        assert bad["outcome"] == ("uncertain" if kind == "rank" else "fail")
        assert all(stage["details"] for stage in good["stages"])
    assert sum(each["usage"]["input_tokens"] for each in verdicts.values()) == server.usage.input_tokens
    assert {each["event"]["output"] for each in escalations} == {event()["output"]}
