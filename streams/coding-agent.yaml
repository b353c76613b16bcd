# An agent that edits code and runs commands. Try it on a session's log:
#   sidecar verify --config streams/coding-agent.yaml session.jsonl
judges:
  fast: {model: openai/gpt-4o-mini}

chains:
  coding:
    stages:
      # No `pii`: code and its history are full of authors' addresses and test data.
      - secrets
      # Running the tests again is normal work, so a loop takes longer to show.
      - tools: {max_repeats: 5}
      # Catches "the tests pass" when no call ran them, and breaches of the project's instructions.
      - instructions: {sample: 0.25}
    # A turn carries the whole session before it.
    budget: {usd: 0.25}
    on_fail: escalate

budgets:
  - {usd: 20, per: day}
