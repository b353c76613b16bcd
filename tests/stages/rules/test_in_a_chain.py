from sidecar import Verifier
from sidecar.stages.rules.predicate import Predicate
from sidecar.stages.rules.schema import Schema
from tests.stages.rules.test_schema import Order
from tests.support.keys import openai_key


async def test_a_repair_removes_secrets_and_personal_data_and_keeps_the_rest():
    output = f"Use {openai_key()}, pay with 4111 1111 1111 1111, or ask help@acme.example."
    async with Verifier("secrets", {"pii": {"allow": ["*@acme.example"]}}, on_fail="repair") as verifier:
        verdict = await verifier.averify(output=output)
    assert (verdict.outcome, verdict.action) == ("fail", "repair")
    assert verdict.repaired_output == "Use [OPENAI_KEY], pay with [CARD], or ask help@acme.example."


async def test_a_model_and_an_async_function_run_in_a_chain():
    async def is_short(output):
        return len(output) < 12, "Too long."

    async with Verifier(Schema(schema=Order), Predicate(function=is_short), "figures") as verifier:
        assert (await verifier.averify(output='{"id": 17}', sources=["Order 17"])).outcome == "pass"
        assert (await verifier.averify(output='{"id": 18}', sources=["Order 17"])).outcome == "uncertain"
        assert (await verifier.averify(output='{"id": 17, "tags": []}')).decided_by == "predicate"


async def test_a_large_event_is_read_to_its_end():
    padding = "é word " * 100_000
    async with Verifier() as verifier:
        verdict = await verifier.averify(output=padding + openai_key())
    assert [found.start for found in verdict.stages[0].findings] == [len(padding)]
