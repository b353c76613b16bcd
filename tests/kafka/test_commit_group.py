import asyncio
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.kafka.commit_group import CommitGroup, InFlight
from sidecar.kafka.records import Outgoing
from sidecar.kafka.window import Window
from tests.support.broker import PARTITION, Holding, OnePartition, until

BOTH = pytest.mark.parametrize("transactional", [False, True])


class Owner:
    group = "group"

    def __init__(self, transactional, records):
        self.broker, self.worker, self.errors, self.in_flight = OnePartition(), Holding(), [], records
        self.commit_group = CommitGroup(self, self.broker, transactional, 0.001)
        self.commit_group.add(PARTITION, None)
        for offset in range(records):
            self.commit_group.windows[PARTITION].admit(offset)
            in_flight = InFlight(self.commit_group, PARTITION, offset, 1)
            self.worker.handle(SimpleNamespace(value=offset), in_flight)
            in_flight.release()
        self.commit_group.start()

    async def commit(self, offsets):
        await self.broker.commit(offsets)
        return True

    def freed(self, records, size):
        self.in_flight -= records

    def fail(self, error):
        self.errors.append(error)

    def again(self, records):
        """What the next owner would be handed."""
        stored = self.broker.stored
        window = Window(stored)
        return [offset for offset in range(stored.offset if stored else 0, records) if window.admit(offset)]


@BOTH
async def test_nothing_is_committed_or_freed_before_the_broker_acknowledges_its_output(transactional):
    owner = Owner(transactional, 2)
    owner.broker.acknowledging.clear()
    owner.worker.release()
    await until(lambda: owner.broker.sends)
    await asyncio.sleep(0.02)
    assert (owner.again(2), owner.in_flight) == ([0, 1], 2)
    owner.broker.acknowledging.set()
    await owner.commit_group.drain(0)
    assert (owner.broker.published, owner.again(2), owner.in_flight) == ([0, 1], [], 0)


@BOTH
async def test_a_failed_write_commits_nothing_and_ends_the_member(transactional):
    owner = Owner(transactional, 1)
    owner.broker.error = OSError()
    owner.worker.release()
    await until(lambda: owner.errors)
    await asyncio.sleep(0.02)
    await owner.commit_group.abandon()
    assert (owner.errors, owner.again(1)) == ([owner.broker.error], [0])


@BOTH
@settings(max_examples=25)
@given(order=st.permutations(range(8)), finished=st.integers(0, 8), pauses=st.sets(st.integers(0, 7)))
def test_in_any_order_exactly_what_was_published_is_committed(transactional, order, finished, pauses):
    async def run():
        owner = Owner(transactional, 8)
        for offset in order[:finished]:
            owner.worker.release(offset)
            await asyncio.sleep(0.002 if offset in pauses else 0)
            assert set(owner.again(8)) | set(owner.broker.published) == set(range(8))
        await owner.commit_group.drain(0)
        assert sorted(owner.broker.published) == sorted(order[:finished])
        assert owner.again(8) == sorted(order[finished:])

    asyncio.run(run())


@BOTH
async def test_a_drain_waits_for_work_and_leaves_what_outlasts_it_to_the_next_owner(transactional):
    owner = Owner(transactional, 2)
    quick = owner.worker.held[0].spawn(asyncio.sleep(0.01))
    endless = owner.worker.held[1].spawn(asyncio.Event().wait())
    owner.worker.release()
    await asyncio.wait_for(owner.commit_group.drain(0.3), 60)
    assert (quick.cancelled(), endless.cancelled()) == (False, True)
    assert (owner.broker.published, owner.again(2)) == ([0], [1])


async def test_work_that_raises_ends_the_member_and_leaves_its_record():
    async def raises():
        raise KeyError

    owner = Owner(False, 1)
    owner.worker.held[0].spawn(raises())
    owner.worker.release()
    await owner.commit_group.drain(60)
    assert ([type(error) for error in owner.errors], owner.again(1)) == ([KeyError], [0])


async def test_outputs_state_and_offsets_share_one_transaction():
    owner = Owner(True, 1)
    owner.worker.state = [Outgoing("state", None, "state")]
    owner.worker.release()
    await owner.commit_group.drain(0)
    assert owner.broker.transactions == [([0, "state"], 1)]


async def test_a_transaction_holds_back_what_its_commit_has_no_room_to_record():
    owner = Owner(True, 5000)
    owner.worker.release(0, *range(1, 5000, 2))
    await owner.commit_group.drain(0)
    assert sorted([*owner.broker.published, *owner.again(5000)]) == list(range(5000))


@BOTH
async def test_a_record_of_a_deleted_topic_finishes_but_not_its_namesake_on_the_new_one(transactional):
    owner = Owner(transactional, 1)
    owner.commit_group.start_again(PARTITION, "cluster/two")
    owner.commit_group.windows[PARTITION].admit(0)
    owner.worker.release()
    await owner.commit_group.drain(0)
    assert (owner.broker.published, owner.again(1), owner.in_flight) == ([0], [0], 0)
