import json

import httpx
from typer.testing import CliRunner

from sidecar.cli import app
from sidecar.drift.detectors import Detectors
from sidecar.drift.partition_state import PartitionState, Room
from sidecar.drift.settings import DriftSettings
from sidecar.drift.status import status_of
from sidecar.drift.stream import Plan
from tests.support.drift import REFUSAL, events, killed_and_restarted, signals, step
from tests.support.service import wait_for

DRIFT = {"reference": 200}


def status(site, stream, wanted):
    def latest():
        records = sorted(site.records("monitor-state"), key=lambda record: record.timestamp())
        stored = dict(filter(None, (status_of(record.key(), record.value()) for record in records)))
        return stream in stored and wanted(stored[stream]) and stored[stream]

    return wait_for(latest, "the stream's status")


def test_a_change_is_alerted_shown_sent_to_review_and_accepted(site):
    sections = {"drift": DRIFT, "chains": {"main": {"stages": ["secrets"]}}}
    config = str(site.config_file(**sections))

    def command(*arguments):
        return CliRunner().invoke(app, ["drift", *arguments, "--config", config])

    with site.running("verify", "monitor", **sections) as service:
        sent = list(events(600, step(0, 0.5, at=300), agent="[red]bot"))
        site.send(*sent[:100], *sent, sent[0] | {"attempt": 2})
        site.send(b"not signals", None, topic="signals")
        assert status(site, "[red]bot", lambda now: now.events >= 600).events == 600
        (alert,) = (alert for alert in site.read("drift") if alert["signal"] == "refusal")
        assert alert["before"] == 0 < alert["after"]

        published = b"".join(record.value() or b"" for record in site.records("signals"))
        assert b"help" not in published and b"Where" not in published

        metrics = httpx.get(f"http://127.0.0.1:{service.status.ports['http']}/metrics").text
        assert 'sidecar_drift_alerts_total{signal="refusal",stream="[red]bot"} 1.0' in metrics
        assert 'sidecar_drift_active{chain="",signal="refusal",stream="[red]bot"} 1.0' in metrics
        assert (
            'sidecar_drift_window{category="en",chain="",signal="language",stream="[red]bot"} 1.0' in metrics
        )

        assert "[red]bot  drifting" in command("status").output
        assert alert["id"] in command("alerts").output
        assert command("review", alert["id"]).exit_code == 0
        escalations = site.read("escalations", len(alert["examples"]))
        assert [each["verdict"]["event_id"] for each in escalations] == alert["examples"]
        assert {(each["queue"], each["event"]["output"]) for each in escalations} == {("drift", REFUSAL)}

        assert "knows no stream" in str(command("accept", "nobody").exception)
        assert "no signal 'refusals'" in str(command("accept", "[red]bot", "--signal", "refusals").exception)
        assert command("accept", "[red]bot").exit_code == 0
        status(site, "[red]bot", lambda now: now.state == "learning")


def test_killed_in_mid_stream_it_raises_the_same_alerts_once(site):
    streams = (signals(1500, step(0.02, 0.6, at), stream=f"s{at}") for at in (300, 600, 1200))
    records = [record for together in zip(*streams, strict=True) for record in together]
    state = PartitionState(Plan(DriftSettings(**DRIFT)), Room(3, 0))
    unbroken = [
        alert.to_bytes() for offset, record in enumerate(records) for alert in state.take(record, offset, 0)
    ]
    assert len(unbroken) == 3
    quick = {"session_seconds": 2}
    assert killed_and_restarted(site, records, 1, drift=DRIFT, kafka=quick) == list(map(json.loads, unbroken))


def test_state_and_the_memory_of_copies_pass_to_the_next_owner(site):
    records = [record.to_bytes() for record in signals(500, step(0, 1, at=300))]
    with site.running("monitor", drift=DRIFT):
        site.send(*records[:300], topic="signals", key="bot")
        status(site, "bot", lambda now: now.events == 300)
    assert b"stream/0/bot" in {record.key() for record in site.records("monitor-state")}
    with site.running("monitor", drift=DRIFT):
        site.send(*records[200:], topic="signals", key="bot")
        assert status(site, "bot", lambda now: now.events >= 500).events == 500
    assert [alert["signal"] for alert in site.read("drift", 1)] == ["refusal"]


def test_meaning_is_embedded_beside_the_verdicts(site):
    drift = {"reference": 20, "semantic": True, "embedding_cpu": 1}
    with site.running("verify", "monitor", drift=drift):
        site.send(*events(60, agent="meant"))
        both = {"input_meaning", "output_meaning"}
        status(
            site, "meant", lambda now: both <= {row.signal for row in now.signals if row.state == "steady"}
        )


def test_verdicts_and_the_other_signals_go_on_without_the_model(site, tmp_path):
    models = {"embedder": str(tmp_path)}
    with site.running("verify", "monitor", drift={"semantic": True}, models=models):
        site.send(*events(32, agent="plain"))
        assert len(site.read("verdicts", 32)) == 32
        assert not status(site, "plain", lambda now: now.events == 32).semantic


def test_stored_state_that_parses_but_does_not_fit_stops_nothing(site):
    state = PartitionState(Plan(DriftSettings()), Room(1, 1))
    for offset, record in enumerate(signals(1100, lambda _: 0)):
        state.take(record, offset, 0)
    state.streams["bot"].stream.track.detectors = Detectors()
    site.create("monitor-state", cleanup_policy="compact")
    site.send(state.save("bot"), topic="monitor-state", key="stream/0/bot")
    with site.running("monitor"):
        assert status(site, "bot", bool).state == "learning"
