import asyncio
import contextlib
import json

import pytest
from aiokafka import AIOKafkaProducer
from faststream import AckPolicy
from faststream.kafka import KafkaBroker, TestKafkaBroker

from sidecar import AgentOutput, ConfigError, Emitter, Verdict, VerificationError, Verifier
from sidecar.events import DriftAlert, Escalation, RetryRequest, Review
from sidecar.ingest import cloudevents
from sidecar.integrations.faststream import (
    EmitMiddleware,
    SidecarRouter,
    VerifyMiddleware,
    delivery,
    kafka_broker,
)
from tests.support.review import PII, escalation

TRACE = b"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


@contextlib.asynccontextmanager
async def serving(site, *routers):
    async with kafka_broker(site.config(), routers=routers, logger=None) as broker:
        await broker.start()
        yield


async def until(condition):
    async with asyncio.timeout(90):
        while not condition():
            await asyncio.sleep(0.02)


def alert(stream):
    return DriftAlert(stream=stream, signal="refusal", position=1, before=0, after=1, examples=[]).to_bytes()


async def test_a_review_is_published_and_no_odd_record_stops_or_redirects_the_handler(site):
    for topic in ("escalations", "reviews", "elsewhere"):
        site.create(topic)
    async with AIOKafkaProducer(bootstrap_servers=site.bootstrap, transactional_id=site.prefix) as producer:
        await producer.begin_transaction()
        await producer.send_and_wait(site.topic("escalations"), escalation("aborted").to_bytes())
        await producer.abort_transaction()
    site.send(b"not json", None, {"verdict": {}}, escalation("left").to_bytes(), topic="escalations")
    headers = [("a", None), ("b", b"\xff"), ("reply_to", site.topic("elsewhere")), ("traceparent", TRACE)]
    site.send(escalation("settled").to_bytes(), topic="escalations", headers=headers)
    router, seen = SidecarRouter(site.prefix, config=site.config()), []

    @router.escalations()
    async def decide(item: Escalation) -> Review | None:
        seen.append(item.verdict.id)
        review = Review(verdict_id=item.verdict.id, decision="dismiss", reviewer="rule")
        return review if item.verdict.id == "settled" else None

    async with serving(site, router):
        await until(lambda: "settled" in seen)
    [record] = site.records("reviews", 1)
    assert seen == ["left", "settled"]
    assert (record.key(), dict(record.headers())["traceparent"]) == (b"settled", TRACE)
    assert json.loads(record.value())["decision"] == "dismiss"
    assert site.records("elsewhere") == []
    assert site.committed("escalations", "escalations").offset == 7


async def test_a_failing_record_is_kept_and_holds_up_only_its_own_partition(site, monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_PAUSE", 600)
    site.create("drift", partitions=2)
    site.send(alert("failing"), alert("behind"), topic="drift", partition=0)
    seen = []

    def router(fails):
        made = SidecarRouter(site.prefix, config=site.config())

        @made.drift()
        async def page(found: DriftAlert) -> None:
            seen.append(found.stream)
            if fails():
                raise ConnectionError

        return made

    async with serving(site, router(lambda: seen[-1] == "failing")):
        await until(lambda: seen)
        site.send(alert("other"), topic="drift", partition=1)
        await until(lambda: "other" in seen)
    assert set(seen) == {"failing", "other"}

    monkeypatch.setattr(delivery, "FIRST_PAUSE", 0.01)
    seen.clear()
    async with serving(site, router(lambda: len(seen) < 3)):
        await until(lambda: "behind" in seen)
    assert seen == ["failing", "failing", "failing", "behind"]


async def test_an_agent_gets_its_own_verdicts_in_any_envelope_and_its_answer_is_the_next_attempt():
    router, seen = SidecarRouter("g"), []

    @router.verdicts(agent="mine")
    def note(verdict: Verdict) -> None:
        seen.append(verdict.id)

    @router.retries(agent="mine")
    async def again(request: RetryRequest) -> AgentOutput:
        return AgentOutput(output=request.feedback)

    broker = KafkaBroker(
        routers=[router], middlewares=[VerifyMiddleware(Verifier("pii"), topics="agent.outputs")]
    )

    @broker.subscriber("agent.outputs")
    async def answers(event: AgentOutput) -> None:
        seen.append((event.id, event.attempt, event.tenant, event.conversation, event.agent, event.output))

    async with TestKafkaBroker(broker):
        for agent, mode in [("mine", "binary"), ("theirs", "binary"), ("mine", "structured")]:
            verdict = escalation(mode, agent=agent).verdict
            value, headers = cloudevents.wrap(
                verdict.to_bytes(), mode, id="1", kind="verdict", time=verdict.time
            )
            await broker.publish(
                value, "verify.verdicts", headers={name: text.decode() for name, text in headers}
            )
        request = RetryRequest(
            event_id="e", agent="mine", tenant="t", conversation="c", attempt=2, feedback=PII
        )
        await broker.publish(request, "verify.retries")
    assert seen == ["binary", "structured", ("e", 2, "t", "c", "mine", PII)]


def test_two_handlers_never_share_a_group():
    router = SidecarRouter("g")
    router.verdicts("a"), router.verdicts("b"), router.retries("a")
    assert len({subscriber.group_id for subscriber in router.subscribers}) == 3
    with pytest.raises(ConfigError, match="share the consumer group"):
        router.verdicts("a")


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"])
def test_the_broker_logs_in_as_the_config_says(mechanism):
    sasl = {"mechanism": mechanism, "username": "u", "password": "p", "token_url": "https://login.example"}
    given = kafka_broker({"kafka": {"tls": True, "sasl": sasl}})._connection_kwargs
    assert (given["security_protocol"], given["sasl_mechanism"], given["acks"]) == (
        "SASL_SSL",
        mechanism,
        "all",
    )
    assert given.get("sasl_plain_password") == "p" or given["sasl_oauth_token_provider"]


def echoing(broker, questions="questions", answers="answers"):
    """An agent that answers each question with itself. Gives the answers that were published."""
    published = []

    @broker.subscriber(
        questions, ack_policy=AckPolicy.NACK_ON_ERROR, group_id=questions, auto_offset_reset="earliest"
    )
    @broker.publisher(answers)
    async def agent(question):
        return question

    @broker.subscriber(answers, auto_offset_reset="earliest")
    async def user(answer):
        published.append(answer)

    return published


async def test_what_an_agent_publishes_becomes_an_event_with_its_question(site):
    site.create("questions"), site.create("answers")
    site.send(
        b"Is it late?", topic="questions", headers=[("correlation_id", "c1"), ("content-type", "text/plain")]
    )
    async with Emitter(config=site.config(), agent="echo") as emitter:
        emit = EmitMiddleware(emitter, topics=site.topic("answers"), fields=lambda *_: {"tenant": "acme"})
        broker = kafka_broker(site.config(), middlewares=[emit], logger=None)
        published = echoing(broker, site.topic("questions"), site.topic("answers"))
        async with broker:
            await broker.start()
            await until(lambda: published)
            await broker.publish_batch(
                {"n": 1}, b'{"n": 2}', topic=site.topic("answers"), correlation_id="c2"
            )
            await broker.publish("Not watched.", site.topic("answers") + "-not")
            events = site.read("outputs")
    assert [(event["id"], event.get("input"), event["output"]) for event in events] == [
        ("c1", "Is it late?", "Is it late?"),
        ("c2", None, {"n": 1}),
        ("c2-1", None, {"n": 2}),
    ]
    assert {(event["agent"], event["tenant"]) for event in events} == {("echo", "acme")}


@pytest.mark.parametrize(
    ("on_fail", "options", "expected"),
    [
        ("reject", {}, []),
        ("escalate", {"instead": lambda verdict: verdict.action}, ["escalate"]),
        ("repair", {}, [{"text": "Pay with [CARD]."}]),
        ("repair", {"fields": lambda body, _: {"output": body["text"]}}, []),
    ],
)
async def test_only_what_passes_is_published_and_a_refusal_settles_its_question(on_fail, options, expected):
    verifier = Verifier({"pii": {"strict": True}}, on_fail=on_fail)
    broker = KafkaBroker(middlewares=[VerifyMiddleware(verifier, topics=["answers"], **options)])
    published = echoing(broker)
    async with TestKafkaBroker(broker):
        await broker.publish({"text": "Pay with 4111 1111 1111 1111."}, "questions")
        await broker.publish({"text": "Fine."}, "questions")
    assert published == [*expected, {"text": "Fine."}]


async def test_a_batch_with_one_bad_message_raises_and_publishes_none():
    broker = KafkaBroker(middlewares=[VerifyMiddleware(Verifier("pii"))])
    published = echoing(broker)
    async with TestKafkaBroker(broker):
        with pytest.raises(VerificationError):
            await broker.publish_batch("Fine.", PII.encode(), topic="answers")
    assert published == []


def test_a_middleware_refuses_a_policy_that_it_cannot_follow():
    with pytest.raises(ConfigError, match="@verify"):
        VerifyMiddleware(Verifier("pii", on_fail="repair -> retry"))
