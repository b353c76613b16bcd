import pytest

from sidecar.testing import ScriptedServer
from sidecar.testing.script import PASSING
from tests.support.keys import openai_key
from tests.support.review import PII, Console, console, escalate
from tests.support.service import wait_for


@pytest.fixture
def judge():
    with ScriptedServer(
        lambda call: {**PASSING, "confidence": 0.1 if "Wrong" in call.user else 0.9}
    ) as server:
        yield server


def later(site, count):
    def found():
        verdicts = {each["event_id"]: each for each in site.read("verdicts") if each["supersedes"]}
        return len(verdicts) >= count and verdicts

    return wait_for(found, f"{count} superseding verdicts")


def test_the_review_role_runs_what_is_left_of_a_chain(site, judge):
    key = openai_key()
    sections = {
        "judges": {"j": judge.settings(price={"input": 1, "output": 1})},
        "budgets": [{"usd": 5, "per": "day", "by": "tenant", "overrides": {"spent": 0}}],
        "chains": {
            "retried": {"match": {"agent": "r"}, "stages": ["pii", "secrets"], "on_fail": "retry -> repair"},
            "all": {"stages": ["pii", "secrets", "confidence"]},
        },
        "review": {"retry_timeout": 0.1},
    }
    outputs = {"read": PII, "right": f"Right. {PII}", "wrong": f"Wrong. {PII}", "key": f"{PII} {key}"}
    with console(site, "verify", **sections) as url:
        site.send(*({"id": name, "input": "Who?", "output": output} for name, output in outputs.items()))
        site.send({"id": "poor", "tenant": "spent", "input": "Who?", "output": PII})
        site.send({"id": "leak", "agent": "r", "output": f"Use {key}."})
        site.send({"id": "both", "agent": "r", "output": f"{PII} {key}"})
        escalate(site, "lost", unchecked=["grounded"], chain="gone")
        api = Console(url)
        ids = {item["event_id"]: item["id"] for item in api.pending(6)}
        assert "Not checked by" in api.get(f"/items/{ids['read']}").text
        assert api.decide(ids["read"], "approve").status_code == 200
        assert api.decide(ids["right"], "approve", scope="group").json()["others"] == 2
        for name in ("poor", "event-lost"):
            assert api.decide(ids[name], "dismiss").status_code == 200
        verdicts = later(site, 8)
        assert {item["event_id"] for item in api.pending(3)} == {"wrong", "key", "event-lost"}
    assert {name: (v["outcome"], v["action"], v["decided_by"]) for name, v in verdicts.items()} == {
        "read": ("pass", "accept", "review"),
        "right": ("pass", "accept", "review"),
        "wrong": ("fail", "escalate", "confidence"),
        "key": ("fail", "escalate", "secrets"),
        "poor": ("unverified", "none", "confidence"),
        "event-lost": ("fail", "escalate", "pii"),
        "leak": ("fail", "repair", "secrets"),
        "both": ("fail", "repair", "pii"),
    }
    assert (verdicts["read"]["unchecked"], verdicts["right"]["unchecked"]) == (["secrets", "confidence"], [])
    assert (verdicts["poor"]["cause"], len(judge.calls)) == ("budget", 2)
    assert verdicts["right"]["supersedes"] == ids["right"]
    assert "*" not in verdicts["leak"]["repaired_output"] + verdicts["both"]["repaired_output"]
    assert key not in str([site.read(topic) for topic in ("verdicts", "escalations", "review-state")])
