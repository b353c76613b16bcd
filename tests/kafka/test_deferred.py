import asyncio
import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.kafka.commit_group import CommitGroup, InFlight, Worker
from sidecar.kafka.deferred import Deferral, Log, Recovery, offset_and_part, place_of
from sidecar.kafka.records import Outgoing, Partition
from sidecar.kafka.window import Commit, History, Window

PARTITION = Partition("in", 0)
OFFSETS = range(0, 30_000, 1500)


class Broker:
    """Owner and writer of a commit group. It takes `writes` more records or commits, and then none ever again."""

    group, deferred_topic, worker = "group", "deferred", Worker()

    def __init__(self):
        self.records, self.stored, self.writes, self._open = [], Commit(0, ""), 0, None

    async def _write(self):
        self.writes -= 1
        await (asyncio.sleep(0) if self.writes >= 0 else asyncio.Future())

    async def send(self, records):
        # Topics are written side by side, so a note may arrive before a verdict that was sent with it.
        for record in sorted(records, key=lambda record: record.topic):
            await self._write()
            (self.records if self._open is None else self._open).append(record)

    async def commit(self, offsets):
        await self._write()
        self.stored = offsets[PARTITION]
        return True

    @contextlib.asynccontextmanager
    async def transaction(self, _group, offsets):
        self._open = []
        yield
        await self.commit(offsets or {PARTITION: self.stored})
        self.records += self._open

    def freed(self, records, size):
        pass

    def fail(self, error):
        raise error

    def recovery(self):
        if not (since := self.stored.deferred_since):
            return None
        recovery = Recovery("", since)
        for record in self.records:
            if record.topic == "deferred":
                recovery.read(record.value)
        return recovery if recovery.whole else None


async def own(broker, transactional, choose, writes):
    """One owner's spell. `choose` says whether to finish, defer or sit on each record."""
    broker.writes, commit_group = writes, CommitGroup(broker, broker, transactional, 0.001)
    commit_group.add(PARTITION, broker.stored, "", broker.recovery())
    window = commit_group.windows[PARTITION]
    commit_group.start()

    def finish(in_flight):
        in_flight.publish(Outgoing("verdicts", None, in_flight.offset))
        in_flight.release()

    places = [deferral.place for deferral in window.take_inherited()]
    for offset in [offset for offset in OFFSETS if offset >= window.next_offset]:
        window.pass_over(offset)
        if window.admit(offset):
            in_flight, choice = InFlight(commit_group, PARTITION, offset, 1), choose()
            if choice == "finish":
                finish(in_flight)
            elif choice == "defer":
                places.append(place_of(offset))
                in_flight.defer(Deferral(places[-1], 1, "queue"))
                in_flight.release()
    await asyncio.sleep(0.004)
    for place in places:
        if place in window.deferred and choose() == "finish":
            finish(InFlight.resuming(commit_group, PARTITION, window, place, 1))
    if writes == float("inf"):
        await commit_group.drain(0)
    await asyncio.sleep(0.004)
    await commit_group.abandon()


@pytest.mark.parametrize("transactional", [False, True])
@settings(max_examples=40)
@given(
    chance=st.randoms(use_true_random=True),
    writes=st.lists(st.integers(0, 25) | st.just(float("inf")), max_size=4),
)
def test_a_crash_at_any_write_loses_nothing_and_only_without_transactions_repeats(
    transactional, chance, writes
):
    broker = Broker()
    for most in writes:
        asyncio.run(
            own(broker, transactional, lambda: chance.choice(["finish", "defer", "defer", "sit"]), most)
        )
    asyncio.run(own(broker, transactional, lambda: "finish", float("inf")))
    verdicts = [record.value for record in broker.records if record.topic == "verdicts"]
    assert set(verdicts) == set(OFFSETS)
    if transactional or set(writes) <= {float("inf")}:
        assert len(verdicts) == len(OFFSETS)
    assert broker.stored.offset == OFFSETS[-1] + 1


def test_the_longest_commit_fits_what_a_broker_takes():
    first = 2**62
    window = Window(Commit(first, ""), "c" * 22 + "/" + "t" * 32)
    window.history = History(2 * first - 1, 2**42)
    window.deferred.add(place_of(first - 1), 2**42)
    for most in range(0, 2100, 2):
        window.admit(first + most)
        assert most < 1900 or len(window.commit().metadata) <= 4096


def test_notes_fit_a_record_and_those_of_another_topic_or_program_say_nothing():
    deferrals = [Deferral(place_of(2**50 + n, 7), 2**23, f"{'c' * 100}/{n:08}") for n in range(5000)]
    notes = list(Log("deferred", "group", PARTITION, "id").deferred(deferrals, 5))
    ours, other = Recovery("id", 5), Recovery("made anew", 5)
    for value in (b"", b"[]", b'{"v":1,"topic":"id","deferred":3}', *(note.value for note in notes)):
        ours.read(value)
        other.read(value)
    assert max(note.size() for note in notes) < 200_000
    assert (ours.whole, list(ours.left())) == (True, [(deferral, 5) for deferral in deferrals])
    assert (other.whole, list(other.left())) == (False, [])
    assert offset_and_part(deferrals[1].place) == (2**50 + 1, 7)


def test_a_commit_tells_how_many_records_are_really_unfinished():
    window = Window()
    for offset in range(100):
        window.admit(offset)
        if offset not in (50, 60):
            window.finish(offset)
    assert window.commit().unfinished_before(110) == 12
    for offset in (3, 4, 70):
        window.deferred.add(place_of(offset), 1)
    assert (window.commit().offset, window.commit().unfinished_before(110), len(window)) == (3, 15, 5)


def test_history_is_known_to_the_next_owner_until_it_is_finished():
    window = Window()
    window.history = History(end=2, before=1000)
    window.admit(0)
    window.finish(0)
    later = Window(window.commit())
    assert [later.is_history(*record) for record in [(1, 999), (1, 1000), (2, 999), (1, -1)]] == [
        True,
        *[False] * 3,
    ]
    later.admit(1)
    later.finish(1)
    assert later.commit() == Commit(2, "")
