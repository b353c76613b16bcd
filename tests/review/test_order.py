from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.review import order
from sidecar.review.claims import Claim, Claims
from sidecar.review.order import Selection
from tests.support.review import Office

ALL = Selection()


def following(office, taken=()):
    return order.next_item(office.view, office.settings, ALL, set(taken))


def worked(office, count):
    done = []
    for _ in range(count):
        done.append(following(office))
        office.review(done[-1])
    return done


def test_a_higher_priority_goes_first_even_when_a_colleague_is_in_its_group():
    office = Office(queues={"legal": {"priority": 5}})
    office.escalate("sampled", queue="sample", outcome="pass", sample_probability=0.1)
    office.escalate("plain")
    office.escalate("urgent-1", queue="legal")
    office.escalate("urgent-2", queue="legal")
    assert following(office, ["urgent-1"]) == "urgent-2"
    assert worked(office, 4) == ["urgent-1", "urgent-2", "plain", "sampled"]
    assert following(office) is None


def test_tenants_take_turns_however_many_items_one_has():
    office = Office()
    for number in range(20):
        office.escalate(f"loud-{number}", tenant="loud", kind=f"kind-{number}")
    office.escalate("quiet-0", tenant="quiet")
    office.escalate("quiet-1", tenant="quiet")
    assert [item.id for item in office.listing.groups(ALL, 0, 3)] == ["loud-0", "quiet-0", "loud-1"]
    assert worked(office, 5) == ["loud-0", "quiet-0", "loud-1", "quiet-1", "loud-2"]


def test_a_flood_of_repeats_does_not_bury_another_fault_of_its_tenant():
    office = Office()
    for number in range(20):
        office.escalate(f"flood-{number}")
    office.escalate("other", kind="card")
    assert [(item.id, item.group_size) for item in office.listing.groups(ALL, 0, 9)] == [
        ("flood-0", 20),
        ("other", 1),
    ]
    assert following(office, ["flood-0"]) == "other"
    assert following(office, ["flood-0", "other"]) == "flood-1"
    assert worked(office, 2) == ["flood-0", "other"]


def test_a_scope_stops_at_the_tenant_the_fault_the_sample_and_the_moment_of_reading():
    office = Office()
    office.escalate("v", output="same")
    office.escalate("twin", output="same")
    office.escalate("cousin")
    office.escalate("stranger", output="same", tenant="other")
    office.escalate("unrelated", output="same", kind="card")
    office.escalate("drawn-1", output="same", sample_probability=0.1)
    office.escalate("drawn-2", output="same", sample_probability=0.1)
    read = office.now
    office.escalate("later", output="same")
    item = office.view.item("v")
    assert order.alike(office.view, item, "item", read) == []
    assert order.alike(office.view, item, "identical", read) == ["twin"]
    assert order.alike(office.view, item, "group", read) == ["twin", "cousin"]
    assert order.alike(office.view, office.view.item("drawn-1"), "group", read) == []


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*(st.sampled_from(names) for names in ("pq", "xyz", "123"))), max_size=25))
def test_pages_hold_every_pending_item_once_and_only_of_allowed_tenants(kinds):
    office = Office(queues={"p": {"priority": 1}})
    for number, (queue, tenant, kind) in enumerate(kinds):
        office.escalate(str(number), queue=queue, tenant=tenant, kind=kind)
    listed = [
        item for at in range(0, 28, 4) for item in office.listing.pending(Selection(["x", "y"]), None, at, 4)
    ]
    assert sorted(int(item.id) for item in listed) == [n for n, kind in enumerate(kinds) if kind[1] != "z"]
    assert [item.queue for item in listed] == sorted(item.queue for item in listed)


def test_a_claim_holds_until_it_expires_or_its_holder_releases_it():
    claims = Claims()

    def holder_after(reviewer, time, until):
        claims.apply(Claim(verdict_id="v", reviewer=reviewer, time=time, until=until))
        return getattr(claims.holder("v", time), "reviewer", None)

    assert holder_after("ana", 0, 10) == "ana"
    assert holder_after("ben", 1, 11) == "ana"
    assert holder_after("ben", 2, 2) == "ana"
    assert holder_after("ana", 9, 19) == "ana"
    assert holder_after("ben", 18, 28) == "ana"
    assert holder_after("ben", 19, 29) == "ben"
    assert holder_after("ben", 20, 20) is None
