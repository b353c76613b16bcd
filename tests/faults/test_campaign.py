from tests.faults.campaign import Campaign


def test_a_short_campaign_loses_nothing_and_repeats_nothing(site):
    campaign = Campaign(site, None, events=2400, delivery="exactly_once", seed=1, replicas=2, waiting=200)
    faults = ["noisy_tenant", "judge_babbles", "kill", "add_partition", "freeze", "spent_budget"]
    assert campaign.run(faults, patience=90) == {}
    assert campaign.history.causes["noisy", "budget"]
    assert campaign.sent.reviewed
    assert campaign.history.wholes
    assert campaign.spent


def test_the_checker_notices_offsets_committed_before_their_verdicts(site):
    campaign = Campaign(site, None, events=600, delivery="at_least_once", seed=1, replicas=1, broken=True)
    assert campaign.run(["judge_limits", "kill"], patience=4)["events without a verdict"]
