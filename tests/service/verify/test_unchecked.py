from sidecar.testing import ScriptedServer
from tests.support.keys import openai_key

COPIED = {"input": "Who?", "output": "Ask jane.roe@gmail.com.", "sources": ["Owner: jane.roe@gmail.com"]}


def test_nothing_passes_unlooked_at_and_no_finding_is_lost_on_the_way_through_kafka(site):
    stages = {
        "judged": ["pii", "confidence"],
        "sampled": ["secrets", {"pii": {"sample": 0.000001}}],
        "repaired": [{"predicate": {"forbids": "Sorry"}}, "pii"],
        "rest": ["secrets", "tools"],
    }
    chains = {name: {"match": {"agent": name}, "stages": each} for name, each in stages.items()}
    chains["judged"]["on_unverified"], chains["repaired"]["on_fail"] = "reject", "repair"
    events = {
        "blank": {"agent": "rest", "output": " "},
        "cut": {"agent": "rest", "output": f"Use {openai_key()}", "incomplete": "cut"},
        "doubt": {"agent": "judged", **COPIED},
        "unread": {"agent": "judged", "input": "Hi", "output": "Hello."},
        "sampled": {"agent": "sampled", "output": "Hello."},
        "repair": {"agent": "repaired", "input": "I am jo@fastmail.com", "output": "Sorry, jo@fastmail.com."},
    }
    twins = [{"id": "twin", "agent": "rest", "output": "Hi", "metadata": {"n": n}} for n in range(2)]
    with (
        ScriptedServer("Sent to [EMAIL_1].") as judge,
        site.running(chains=chains, judges={"j": judge.settings(mask=["pii"])}),
    ):
        site.send(*({"id": name, **event} for name, event in events.items()), *twins)
        published = site.read("verdicts", 8)
        escalated = {each["verdict"]["event_id"] for each in site.read("escalations", 3)}
    verdicts = {each["event_id"]: each for each in published}
    assert {name: (v["outcome"], v["action"], v["unchecked"]) for name, v in verdicts.items()} == {
        "blank": ("fail", "escalate", ["secrets", "tools"]),
        "cut": ("fail", "escalate", ["tools"]),
        "doubt": ("unverified", "escalate", ["confidence"]),
        "unread": ("unverified", "reject", ["confidence"]),
        "sampled": ("pass", "accept", ["pii"]),
        "repair": ("fail", "repair", ["pii"]),
        "twin": ("pass", "accept", []),
    }
    assert escalated == {"blank", "cut", "doubt"}
    assert verdicts["blank"]["failure_kind"] == "reply:empty"
    assert verdicts["repair"]["repaired_output"] == "Sent to jo@fastmail.com."
    assert len({each["id"] for each in published}) == 8
