import json
import secrets

import pytest

from sidecar.telemetry.metrics import REGISTRY
from tests.support.receivers import TRACE, Langfuse, Phoenix, verdict
from tests.support.service import wait_for


@pytest.fixture
def keys(monkeypatch):
    made = {"LANGFUSE_PUBLIC_KEY": secrets.token_hex(8), "LANGFUSE_SECRET_KEY": secrets.token_hex(8)}
    for name, value in made.items():
        monkeypatch.setenv(name, value)
    return made.values()


def servers(phoenix, langfuse):
    return [
        {"format": "phoenix", "url": f"{phoenix.address}/"},
        {"format": "langfuse", "url": langfuse.address, "environment": "production"},
    ]


def test_verdicts_and_decisions_land_on_the_agents_span_and_a_later_decision_replaces_an_earlier(site, keys):
    chains = {"main": {"stages": [{"predicate": {"forbids": ["marma"]}}], "on_fail": "escalate"}}
    with Phoenix() as phoenix, Langfuse(*keys) as langfuse:

        def scores():
            annotations = [
                (a["span_id"][0], a["name"], a["result"]["label"]) for a in list(phoenix.stored.values())
            ]
            others = [(s["observationId"][0], s["name"], s["value"]) for s in list(langfuse.stored.values())]
            return sorted(annotations) if sorted(annotations) == sorted(others) else []

        with site.running("verify", "review", "scores", chains=chains, scores=servers(phoenix, langfuse)):
            site.send({"id": "untraced", "output": "Fine."})
            for span, flags, output in ["a1.", "b1!", "c1!", "d0."]:
                event = {"id": span, "output": "marmalade" if output == "!" else "Fine."}
                site.send(event, headers={"traceparent": f"00-{TRACE}-{span * 16}-0{flags}"})
            verdicts = {each["event_id"]: each for each in site.read("verdicts", 5)}
            decided = {"reviewer": "on-call", "note": "The marmalade again."}
            first = {"verdict_id": verdicts["b"]["id"], **decided}
            site.send({**first, "decision": "reject"}, topic="reviews")
            wait_for(lambda: ("b", "review", "rejected") in scores(), "the rejection")
            subject = {"verdict": verdicts["a"], "event": {"output": "marmalade"}}
            site.send(
                {**first, "decision": "approve", "override": True},
                {"verdict_id": verdicts["c"]["id"], "decision": "dismiss", **decided},
                {"request": "label", "id": "1", "label": "fail", "subject": subject, **decided},
                topic="reviews",
            )
            expected = [
                ("a", "label", "fail"), ("a", "verdict", "pass"), ("b", "review", "approved"),
                ("b", "verdict", "fail"), ("c", "review", "dismissed"), ("c", "verdict", "fail"),
            ]  # fmt: skip
            wait_for(lambda: scores() == expected, "the other decisions")
    by_name = {(span[0], name): each for (span, name, _), each in phoenix.stored.items()}
    failed, approved = by_name["b", "verdict"], by_name["b", "review"]
    assert failed["result"] == {"label": "fail", "score": 0, "explanation": verdicts["b"]["failure_kind"]}
    assert (failed["annotator_kind"], approved["annotator_kind"]) == ("CODE", "HUMAN")
    assert (approved["result"]["score"], approved["metadata"]["reviewer"]) == (1, "on-call")
    assert {(s["traceId"], s["environment"]) for s in langfuse.stored.values()} == {(TRACE, "production")}
    assert "marmalade" not in json.dumps(phoenix.accepted + langfuse.accepted)


def test_an_outage_is_one_servers_backlog_and_each_score_arrives_once_over_a_restart(site, keys):
    def refused():
        return (
            REGISTRY.get_sample_value("sidecar_scores_total", {"receiver": "langfuse", "result": "refused"})
            or 0
        )

    late, refused_before = verdict(7)["span_id"], refused()
    with Phoenix(missing=[late]) as phoenix, Langfuse(*keys, refuses="uncertain") as langfuse:
        langfuse.outage, phoenix.troubles = 503, [(404, {}), (302, {"location": langfuse.url})]
        with site.running("scores", scores=servers(phoenix, langfuse)) as service:
            site.send(
                *map(verdict, range(250)), b"{", None, verdict(250, outcome="skipped"), topic="verdicts"
            )
            wait_for(lambda: site.committed("scores.phoenix", "verdicts").offset == 253, "Phoenix")
            wait_for(lambda: langfuse.requests, "a try")
            assert not service.health.problems()
        assert site.committed("scores.langfuse", "verdicts").offset <= 0
        assert (len(phoenix.stored), [each["span_id"] for each in phoenix.early]) == (249, [late])

        langfuse.outage, langfuse.troubles = None, [(429, {"retry-after": "1"})]
        site.send(
            verdict(3, outcome="pass"), verdict(251, outcome="uncertain", agent="a\0"), topic="verdicts"
        )
        with site.running("scores", scores=servers(phoenix, langfuse)):
            for name in ("phoenix", "langfuse"):
                wait_for(lambda name=name: site.committed(f"scores.{name}", "verdicts").offset == 255, name)
    assert sum(len(batch["data"]) for batch in phoenix.accepted) == sum(map(len, langfuse.accepted)) == 251
    assert (len(langfuse.stored), {score["value"] for score in langfuse.stored.values()}) == (250, {"fail"})
    assert refused() == refused_before + 1
    assert phoenix.accepted[-1]["data"][-1]["metadata"]["agent"] == "a�"
