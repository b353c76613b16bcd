# An agent that acts through tools. Send `tools`, `tool_calls` with their results, and the messages as `input`.
judges:
  fast: {model: openai/gpt-4o-mini, mask: [pii]}

chains:
  actions:
    stages:
      # Unknown tools, bad arguments, loops, and credentials or personal data on their way out.
      - all: [secrets, pii, tools]
      # Keeps to the system prompt, and claims no action that no call performed.
      - instructions
      # What it says of the tools' results is in them.
      - grounded: {sample: 0.25}
    budget: {usd: 0.05}
    # If the agent reads verify.retries, use `retry(1) -> escalate`.
    on_fail: escalate

# When this is spent, an event that passes the rules is `unverified`.
budgets:
  - {usd: 20, per: day}
