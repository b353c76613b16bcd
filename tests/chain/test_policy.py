import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar import Verifier
from sidecar.chain.policy import parse


@given(
    retries=st.integers(0, 3),
    repair=st.booleans(),
    last=st.sampled_from(["escalate", "escalate(legal)", "reject"]),
    attempt=st.integers(1, 5),
    mendable=st.booleans(),
)
def test_the_first_step_that_can_be_taken_is(retries, repair, last, attempt, mendable):
    policy = " -> ".join([f"retry({retries})"] * bool(retries) + ["repair"] * repair + [last])
    verifier = Verifier("pii", {"predicate": {"forbids": "never"}}, on_fail=policy)
    verdict = verifier.verify(output="4111 1111 1111 1111" if mendable else "never", attempt=attempt)
    expected = "retry" if attempt <= retries else "repair" if repair and mendable else last.partition("(")[0]
    assert (verdict.outcome, verdict.action) == ("fail", expected)
    assert (verdict.queue is not None) == (expected == "escalate")


@given(
    st.lists(
        st.sampled_from(["retry", "repair", "escalate", "reject", "->", "(", ")", "2", "٣", " ", "a"])
    ).map("".join)
    | st.text()
)
def test_any_text_is_refused_or_ends_in_a_final_step(text):
    with contextlib.suppress(ValueError):
        assert parse(text)[-1].move in ("escalate", "reject", "accept")


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("", "no step"),
        ("retry(0)", "from 1 to 100"),
        ("reject -> repair", "nothing can follow reject"),
        ("retry(1) -> retry(2)", "once"),
        ("repair(2)", "no argument"),
        ("esclate", "no step"),
    ],
)
def test_a_wrong_policy_says_why(policy, message):
    with pytest.raises(ValueError, match=message):
        parse(policy)
