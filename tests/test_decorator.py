import asyncio
import functools
import inspect
import pickle
from dataclasses import dataclass

import pytest
from pydantic import BaseModel

from sidecar import AgentOutput, ConfigError, VerificationError, Verifier, verify
from sidecar.testing import Reply, ScriptedJudge
from tests.support.keys import openai_key
from tests.support.opinions import approves, objects

PARIS = {"predicate": {"matches": "Paris"}}
LEAK = "Write to ann@acme-corp.com."


@pytest.fixture(params=["sync", "async"])
def checked(request):
    """Decorates a function as it is, or as an async one. Either way, the result is called like a sync one."""

    def decorate(function, *stages, **options):
        if request.param == "sync":
            return verify(*stages, **options)(function)

        @functools.wraps(function)
        async def later(*args, **kwargs):
            return function(*args, **kwargs)

        wrapped = verify(*stages, **options)(later)
        assert inspect.iscoroutinefunction(wrapped)
        return lambda *args, **kwargs: asyncio.run(wrapped(*args, **kwargs))

    return decorate


def test_a_value_that_passes_is_returned_as_it_is(checked):
    value = {"city": ("Paris",)}
    assert checked(lambda: value, "secrets")() is value


def test_a_failure_raises_with_the_verdict_and_without_the_secret(checked):
    key = openai_key(1)
    with pytest.raises(VerificationError) as raised:
        checked(lambda: f"Use {key}", "secrets")()
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.verdict.outcome, error.verdict.decided_by, error.value) == ("fail", "secrets", f"Use {key}")
    assert key not in f"{error} {error!r}"


@pytest.mark.parametrize(
    ("stage", "script", "outcome"),
    [
        ("confidence", ["Looks fine to me."], "unverified"),
        ("confidence", [Reply(status=401)], "unverified"),
        ("grounded", [], "unverified"),
        ({"panel": {"judges": ["j", "j"]}}, [approves, objects], "uncertain"),
    ],
)
def test_what_could_not_be_decided_is_never_returned(checked, stage, script, outcome):
    with pytest.raises(VerificationError, match=f"^{outcome}: "):
        checked(lambda: "Paris.", stage, judges={"j": ScriptedJudge(*script)})()


def test_an_event_that_no_chain_takes_is_not_returned_but_one_sampled_out_is(checked):
    with pytest.raises(VerificationError, match="skipped"):
        checked(lambda: "Lyon", config={"chains": {"a": {"match": {"agent": "x"}, "stages": [PARIS]}}})()
    assert checked(lambda: "Lyon", config={"chains": {"a": {"sample": 0, "stages": [PARIS]}}})() == "Lyon"


def test_the_verdict_can_be_returned_instead(checked):
    assert checked(lambda: "Lyon", PARIS, returns="verdict")().outcome == "fail"


def test_retries_get_feedback_and_are_attempts_of_one_event(checked):
    heard, verdicts = [], []

    def agent(question, feedback=None):
        heard.append(feedback)
        return "Paris" if len(heard) == 3 else "Lyon"

    sink = [lambda _, verdict: verdicts.append(verdict)]
    assert checked(agent, PARIS, on_fail="retry(2)", sinks=sink)("Capital?") == "Paris"
    assert heard == [None, f"predicate: {verdicts[0].reason}", f"predicate: {verdicts[1].reason}"]
    assert [(v.attempt, v.action) for v in verdicts] == [(1, "retry"), (2, "retry"), (3, "accept")]
    assert len({verdict.event_id for verdict in verdicts}) == 1


@pytest.mark.parametrize(
    ("agent", "arguments"),
    [
        (lambda question, feedback: feedback and "Paris", ["Capital?", ""]),
        (lambda question, feedback: "Paris" if feedback else "Lyon", ["Capital?"]),
        (lambda *parts, feedback=None: "Paris" if feedback and len(parts) == 2 else "Lyon", ["a", "b"]),
        (lambda question, n=2, feedback=None, /: "Paris" if feedback and n == 2 else "Lyon", ["Capital?"]),
        (lambda question, **more: "Paris" if more.get("feedback") else "Lyon", ["Capital?"]),
    ],
)
def test_feedback_reaches_any_signature_that_can_take_it(checked, agent, arguments):
    assert checked(agent, PARIS, on_fail="retry(1)")(*arguments) == "Paris"


def test_when_retries_run_out_the_callback_gets_the_event_and_the_verdict(checked):
    escalated = []

    async def to_a_person(event, verdict):
        escalated.append((event.input, event.output, verdict.attempt, verdict.queue))

    with pytest.raises(VerificationError):
        checked(lambda q: "Lyon", PARIS, on_fail="retry(1) -> escalate(geo)", on_escalate=to_a_person)(
            "Capital?"
        )
    assert escalated == [("Capital?", "Lyon", 2, "geo")]


class Note(BaseModel):
    text: str


@dataclass
class Memo:
    text: str


@pytest.mark.parametrize("kind", [str, Note, Memo, AgentOutput])
def test_a_repaired_value_keeps_its_type(checked, kind):
    def make(text):
        return text if kind is str else kind(**{"output" if kind is AgentOutput else "text": text})

    assert checked(lambda: make(LEAK), "pii", on_fail="repair")() == make("Write to [EMAIL].")


def test_a_judges_rewrite_is_returned_only_if_it_passes(checked):
    judges = {"j": ScriptedJudge("Nice", "Paris")}
    agent = checked(lambda city: city, PARIS, on_fail="repair -> reject", judges=judges)
    with pytest.raises(VerificationError):
        agent("Lyon")
    assert agent("Lille") == "Paris"


@pytest.mark.parametrize(
    ("options", "task", "sources"),
    [
        ({}, "Capital?", []),
        ({"task": "user", "sources": "docs"}, "u1", ["A doc."]),
        ({"task": "Name a city.", "sources": ["Fixed."]}, "Name a city.", ["Fixed."]),
        ({"task": lambda user, question: question.upper(), "sources": lambda *a, **_: a}, "CAPITAL?", ["u1"]),
    ],
)
def test_task_and_sources_come_from_the_call(checked, options, task, sources):
    events = []

    def agent(user, question, docs=("A doc.",)):
        return "Paris"

    checked(agent, PARIS, tenant="user", sinks=[lambda event, _: events.append(event)], **options)(
        "u1", question="Capital?"
    )
    assert (events[0].input, events[0].sources, events[0].tenant) == (task, sources, "u1")


def test_a_function_that_retrieves_its_own_sources_returns_an_event(checked):
    judge = ScriptedJudge(approves)
    event = AgentOutput(output="The capital is Paris.", sources=["Paris is the capital."])
    assert checked(lambda question: event, Verifier("grounded", judges={"j": judge}))("Capital?") is event
    assert "Paris is the capital." in judge.calls[0].fields["sources"]


async def test_it_works_bare_on_methods_and_under_other_decorators():
    def traced(function):
        return functools.wraps(function)(lambda *args: function(*args))

    class Agent:
        @verify
        def reply(self, question):
            return LEAK

        @verify("pii")
        @traced
        async def later(self, question):
            return LEAK

    with pytest.raises(VerificationError):
        Agent().reply("Who?")
    with pytest.raises(VerificationError):
        await Agent().later("Who?")
    assert Agent.reply.__name__ == "reply"


def test_what_cannot_be_checked_whole_is_refused():
    with pytest.raises(TypeError, match="generator"):
        verify("pii")(lambda: (yield LEAK))
    with pytest.raises(TypeError, match="whole value"):
        verify("pii")(lambda: iter([LEAK]))()
    with pytest.raises(ConfigError, match="did you mean 'documents'"):
        verify("pii", sources="document")(lambda documents: "")


def test_a_repaired_typed_answer_is_repaired_in_its_call_too():
    @verify("secrets", on_fail="repair")
    def agent():
        return AgentOutput(tool_calls=[{"name": "final_result", "arguments": {"key": openai_key()}}])

    assert openai_key() not in agent().model_dump_json()
