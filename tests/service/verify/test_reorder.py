from hypothesis import given
from hypothesis import strategies as st

from sidecar.service.verify.reorder import ReorderBuffer


@given(st.permutations(range(1, 13)), st.integers(0, 12))
def test_each_record_leaves_once_and_in_order_while_there_is_room(finishing, most):
    buffer = ReorderBuffer(most)
    taken = {number: buffer.take() for number in range(1, 13)}
    left = [record for number in finishing for record in buffer.end(taken[number], number)]
    assert (left if most == 12 else sorted(left)) == list(range(1, 13))


def test_at_a_hand_over_nothing_waits_for_what_will_not_finish():
    buffer = ReorderBuffer(10)
    first, _cancelled, third = buffer.take(), buffer.take(), buffer.take()
    assert (buffer.end(third, "third"), buffer.give_up(), buffer.end(first, "first")) == (
        [],
        ["third"],
        ["first"],
    )


def test_signals_keep_the_events_order_though_verdicts_do_not(site):
    stages = [{"predicate": {"function": "tests.support.stages:sleeps"}}]
    with site.running(chains={"main": {"stages": stages}}):
        site.send({"id": "slow", "output": "2"}, {"id": "quick", "output": "0"})
        assert [signals["event_id"] for signals in site.read("signals", 2)] == ["slow", "quick"]
    assert [verdict["event_id"] for verdict in site.read("verdicts")] == ["quick", "slow"]
