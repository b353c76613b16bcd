import json
from importlib.util import find_spec

import httpx

from sidecar import Emitter
from sidecar.testing import ScriptedServer
from sidecar.testing.script import PASSING
from tests.support import opinions
from tests.support.keys import openai_key
from tests.support.needs import need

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


def test_evidence_names_and_languages_fare_the_same_by_every_way_in(site):
    need(
        find_spec("presidio_analyzer") and find_spec("en_core_web_sm"), "Presidio and spaCy's en_core_web_sm"
    )
    prompts = []

    def judge(call):
        prompts.append(call.user)
        if "claims" in call.fields:
            return opinions.each(call, "claims", lambda _: opinions.ruling("unsupported"))
        return {**PASSING, "confidence": 0.1, "reason": "Smith was not asked."}

    stages = {
        "rag": ["secrets", "grounded"],
        "local": ["secrets", "entailment"],
        "names": ["confidence", {"pii": {"kinds": ["name"], "spacy_model": "en_core_web_sm"}}],
    }
    promise = {"agent": "rag", "input": "How long do I have?", "output": "You have 365 days."}
    events = {
        "empty": promise | {"sources": []},
        "absent": promise,
        "null": promise | {"sources": None},
        "chinese": {"agent": "local", "output": "东京是法国的首都。", "sources": ["Paris is in France."]},
        "named": {"agent": "names", "input": "My name is John Smith.", "output": "Noted, John Smith."},
    }
    expected = {
        "empty": ("fail", None, []),
        "absent": ("unverified", "no_evidence", ["grounded"]),
        "null": ("unverified", "no_evidence", ["grounded"]),
        "chinese": ("pass", None, ["entailment"]),
        "named": ("fail", None, ["pii"]),
    }
    chains = {name: {"match": {"agent": name}, "stages": listed} for name, listed in stages.items()}
    with (
        ScriptedServer(judge) as server,
        site.running(
            chains=chains, judges={"j": server.settings(mask=["pii"])}, models={"threads": 1}
        ) as service,
        httpx.Client(base_url=f"http://127.0.0.1:{service.status.ports['ingest.gate']}", timeout=90) as gate,
        Emitter(config=site.config()) as emitter,
    ):
        for name, event in events.items():
            site.send(event | {"id": f"kafka {name}"})
            emitter.emit(event, id=f"emitter {name}")
            gate.post("/v1/events", json=event | {"id": f"posted {name}"}).raise_for_status()
            gate.post("/v1/verify", json=event | {"id": f"waited {name}"}).raise_for_status()
        verdicts = site.read("verdicts", 4 * len(events))
    assert {v["event_id"]: (v["outcome"], v["cause"], v["unchecked"]) for v in verdicts} == {
        f"{way} {name}": result
        for way in ("kafka", "emitter", "posted", "waited")
        for name, result in expected.items()
    }
    assert any("[NAME_1]" in prompt for prompt in prompts)
    assert "Smith" not in json.dumps([prompts, verdicts])
