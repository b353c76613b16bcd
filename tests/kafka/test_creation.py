from types import SimpleNamespace

import pytest
from aiokafka.errors import PolicyViolationError
from confluent_kafka.admin import ConfigResource

from sidecar.kafka import creation, topics
from sidecar.kafka.cluster import BrokerError, Cluster
from sidecar.kafka.settings import KafkaSettings, TopicSettings

ALL = {topic.suffix: topic for topic in topics.OWN}


class Hosted:
    """Three brokers with a topic policy that forbids some settings."""

    def __init__(self, *forbidden):
        self.forbidden, self.made = set(forbidden), {}

    async def describe_cluster(self):
        return {"brokers": [1, 2, 3]}

    async def create_topics(self, asked, validate_only):
        refused = {topic.name for topic in asked if self.forbidden & topic.topic_configs.keys()}
        if not validate_only:
            self.made |= {topic.name: topic.topic_configs for topic in asked if topic.name not in refused}
        return SimpleNamespace(
            topic_errors=[
                (topic.name, PolicyViolationError.errno, "Not here.")
                if topic.name in refused
                else (topic.name, 0, None)
                for topic in asked
            ]
        )


@pytest.mark.parametrize(
    "forbidden",
    [["segment.ms"], ["segment.bytes", "segment.ms", "max.compaction.lag.ms", "min.insync.replicas"]],
)
async def test_only_the_settings_that_a_broker_forbids_are_left_out(forbidden, caplog):
    plain, hosted = Hosted(), Hosted(*forbidden)
    assert await creation.create(hosted, TopicSettings(), ALL, dry_run=True) == set()
    assert not hosted.made
    for admin in (plain, hosted):
        assert await creation.create(admin, TopicSettings(), ALL) == set()
    assert hosted.made == {
        name: {key: value for key, value in config.items() if key not in forbidden}
        for name, config in plain.made.items()
    }
    assert "segment.ms" in caplog.text


@pytest.mark.parametrize(("name", "setting"), [("audit", "retention.ms"), ("review-state", "cleanup.policy")])
async def test_a_topic_is_not_made_without_a_setting_that_keeps_its_records(name, setting):
    hosted = Hosted(setting)
    with pytest.raises(BrokerError, match=rf"{name}: Not here\. It needs .*{setting}="):
        await creation.create(hosted, TopicSettings(), {name: ALL[name]})
    assert not hosted.made


async def test_a_real_brokers_refusal_is_got_past_and_its_cap_on_size_is_not_inherited(site, monkeypatch):
    usual = topics.Topic.config
    monkeypatch.setattr(topics.Topic, "config", lambda *given: usual(*given) | {"no.such.setting": "1"})
    cluster, name = (
        Cluster(KafkaSettings(bootstrap_servers=site.bootstrap), TopicSettings()),
        site.topic("ledger"),
    )
    await cluster.ensure({name: topics.LEDGER})
    [described] = site.admin.describe_configs([ConfigResource("topic", name)]).values()
    own = {key: entry.value for key, entry in described.result(30).items() if not entry.is_default}
    assert (own["retention.bytes"], own["retention.ms"]) == ("-1", str(70 * topics.DAY_MS))
    assert all(
        topic.config(TopicSettings())["retention.bytes"] == "-1"
        for topic in (topics.AUDIT, topics.ESCALATIONS)
    )
