# An assistant that answers from retrieved passages. Send them as the event's `sources`: without that
# field, an answer that makes claims is `unverified`.
judges:
  fast: {model: openai/gpt-5.4-mini}

chains:
  # For spans and transcripts, where each call of the model is an event. Those on the way to a reply get only the
  # rules, so the judge reads a turn once. Other events go to the next chain.
  steps:
    match: {metadata: {turn_kind: [step, inner]}}
    stages: [secrets, pii]
    on_fail: escalate
  answers:
    stages:
      - secrets
      - pii
      # The judge sees every answer at first. Once the cheap tiers have learned to catch nine in ten of its
      # failures, it sees only the doubtful ones.
      - cascade:
          stages: [figures, entailment, grounded]
          recall: 0.9
    budget: {usd: 0.25}
    on_fail: escalate

# When this is spent, answers that pass the rules are `unverified`: the cheap tiers pass nothing
# while the judge cannot check a sample of what they pass.
budgets:
  - {usd: 20, per: day}
