"""When the model may stop reading an output's claims. A table of answers stands in for it."""

import asyncio
from contextlib import nullcontext

from hypothesis import given
from hypothesis import strategies as st

from sidecar.events import Finding
from sidecar.models.nli import Inference
from sidecar.stages.local.support.cases import Case
from sidecar.stages.local.support.combination import fitted
from sidecar.stages.local.support.scoring import Stops, score
from sidecar.stages.local.support.statements import Statement

STOPS = Stops(doubt=0.85, failure=0.07)


class Table:
    weights = fitted().model_weights

    async def infer(self, pairs, *_, **__):
        return [Inference(0.5, 0.5, float(premise)) for premise, _ in pairs]


def scores(claims, stops):
    """Each claim is how far its words are from the evidence, and what the probe finds in it."""
    blank = dict.fromkeys(fitted().with_probe.weights, 0.0)
    statement = Statement(Finding(kind="unsupported", path="/output"), "", ())
    cases = [Case(statement, "", str(probed), blank | {"scattered": far}) for far, probed in claims]
    return [item.score for item in asyncio.run(score(cases, Table(), True, stops, nullcontext))]


@given(st.lists(st.tuples(st.floats(0, 3), st.floats(0, 1)), min_size=1, max_size=8))
def test_a_claim_is_left_unread_only_if_the_output_cannot_pass(claims):
    early, every = scores(claims, STOPS), scores(claims, Stops())
    assert len(every) == len(claims)
    assert early == every or min(early) < STOPS.doubt


def test_the_most_suspect_claim_is_read_first_and_a_failure_ends_it():
    [failed] = scores([(0, 0), (2.9, 1), (3, 1)], STOPS)
    assert failed < STOPS.failure


def test_after_a_doubt_only_claims_that_may_well_be_worse_are_read():
    doubted, failed = scores([(3, 0.2), (2.9, 1), (0, 0)], STOPS)
    assert failed < STOPS.failure < doubted < STOPS.doubt
    assert scores([(3, 0.2), (2.9, 0), (0, 0)], STOPS)[::2] == [doubted]
