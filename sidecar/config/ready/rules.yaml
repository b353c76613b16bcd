# Checks that cost nothing and need no key. They suit any agent.
kafka:
  bootstrap_servers: localhost:9092
topics:
  input: agent.outputs
chains:
  default:
    stages:
      # Credentials or personal data on their way out.
      - secrets
      - pii
      # Unknown tools, bad arguments and loops.
      - tools
      # Actions reported as done that failed or never happened.
      - actions
      # With a judge, add `- grounded: {optional: true}` to check claims against sources and tool results.
    on_fail: escalate
# judges:
#   fast: {model: openai/gpt-5.4-mini}
# budgets:
#   - {usd: 20, per: day}
