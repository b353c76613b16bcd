import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.errors import InputError
from sidecar.events import AgentOutput
from sidecar.masking import mask_secrets
from sidecar.review.corrections import unmasked
from tests.support.keys import noise, openai_key
from tests.support.review import verdict

LINKS = [f"https://files.acme.io/{name}?token={noise(32, seed=name)}" for name in ("bill", "map", "plan")]
PLAIN = verdict("v")


def corrected(output, edit, found=PLAIN, kept=True):
    shown = mask_secrets(output)
    assert shown != output
    return unmasked(edit(shown), shown, AgentOutput(output=output) if kept else None, found)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(range(3)), unique=True), st.sampled_from([" ", "\n", " and also "]))
def test_links_that_are_moved_or_left_out_each_keep_their_own_token(chosen, gap):
    def edit(shown):
        return gap.join(shown.split()[number] for number in chosen)

    assert corrected(" ".join(LINKS), edit) == gap.join(LINKS[number] for number in chosen)


def test_masks_are_restored_inside_json_and_beside_the_agents_own_asterisks():
    output = {"text": f"Card **** 4242. **{LINKS[0]}**", "n": 1}
    assert corrected(output, lambda shown: {**shown, "n": 2}) == {**output, "n": 2}


@pytest.mark.parametrize(
    ("edit", "kept", "message"),
    [
        (lambda shown: f"See {shown}", False, "no longer on the input topic"),
        (lambda shown: shown[:-3], True, "cannot be matched"),
        (lambda shown: f"It is {shown[-32:]}", True, "only where it stood"),
    ],
)
def test_a_mask_that_cannot_be_put_back_is_refused(edit, kept, message):
    with pytest.raises(InputError, match=message):
        corrected(LINKS[0], edit, kept=kept)


@pytest.mark.parametrize("found", [verdict("v", kind="openai_key"), verdict("v", unchecked=["secrets"])])
def test_a_leaked_key_is_never_put_back(found):
    output = f"Use {openai_key()} at {LINKS[0]}"
    with pytest.raises(InputError, match="must not go out"):
        corrected(output, lambda shown: f"Please: {shown}", found)
    assert corrected(output, lambda shown: shown.split()[-1], found) == LINKS[0]
