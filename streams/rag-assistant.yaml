# An assistant that answers from retrieved passages. Send them as the event's `sources`.
judges:
  fast: {model: openai/gpt-4o-mini}

chains:
  answers:
    stages:
      - secrets
      - pii
      # The judge sees every answer at first. Once the cheap tiers have learned to catch nine in ten of its
      # failures, it sees only the doubtful ones.
      - cascade:
          stages: [figures, entailment, grounded]
          recall: 0.9
    budget: {usd: 0.05}
    on_fail: escalate

# When this is spent, an answer that needs the judge is `unverified`.
budgets:
  - {usd: 20, per: day}
