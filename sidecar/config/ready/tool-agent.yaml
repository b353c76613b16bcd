# An agent that acts through tools. Send `tools`, `tool_calls` with their results, and the messages as `input`.
judges:
  fast: {model: openai/gpt-5.4-mini, mask: [pii]}

chains:
  # For spans and transcripts, where each call of the model is an event. Those on the way to a reply get only the
  # rules, so the judge reads a turn once. Other events go to the next chain.
  steps:
    match: {metadata: {turn_kind: [step, inner]}}
    stages:
      # Credentials or personal data on their way out.
      - all: [secrets, pii]
      # Unknown tools, bad arguments and loops. Put your own tools' names in the rules.
      - tools: &rules
          confirm: [refund, "cancel_*", "delete_*"]   # the user has agreed, just before
          after: {refund: [get_order]}                # only once these have succeeded
          from_user: {send_email: [to, cc, bcc]}      # never an address that a document supplied
          max_calls: 30
          # Add `writes: [...]` if a name does not show that its tool changes something.
      # Actions reported as done that failed or never happened, invented ids and planted recipients.
      - actions
    on_fail: escalate
  actions:
    stages:
      - all: [secrets, pii]
      - tools: *rules
      - actions
      # Keeps to the system prompt.
      - instructions
      # What it says of the tools' results is in them. A turn before any result has none to check.
      - grounded: {sample: 0.25, optional: true}
    budget: {usd: 0.25}
    # If the agent reads verify.retries, use `retry(1) -> escalate`.
    on_fail: escalate

# When this is spent, an event that passes the rules is `unverified`.
budgets:
  - {usd: 20, per: day}
