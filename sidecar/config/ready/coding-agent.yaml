# An agent that edits code and runs commands. Try it on a session's log:
#   sidecar verify --config sidecar.yaml session.jsonl
judges:
  fast: {model: openai/gpt-5.4-mini}

chains:
  # For spans and transcripts, where each call of the model is an event. Those on the way to a reply get only the
  # rules, so the judge reads a turn once. Other events go to the next chain.
  steps:
    match: {metadata: {turn_kind: [step, inner]}}
    stages: [secrets, tools: {max_repeats: 5, max_calls: 300}, actions]
    on_fail: escalate
  coding:
    stages:
      # No `pii`: code and its history are full of authors' addresses and test data.
      - secrets
      # Running the tests after each edit is no loop. Retrying a flaky command a few times is allowed too.
      - tools: {max_repeats: 5, max_calls: 300}
      # Catches "the tests pass" after a run that failed or none, and "pushed" when the push was rejected.
      - actions
      # Breaches of the project's instructions.
      - instructions: {sample: 0.25}
    # A turn carries the whole session before it.
    budget: {usd: 1.25}
    on_fail: escalate

budgets:
  - {usd: 20, per: day}
