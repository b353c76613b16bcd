# For gate_agent.ts: the gate wants a token, a reply must name an order, and an agent gets two more tries.
ingest:
  gate: {token_envs: [GATE_TOKEN]}
chains:
  orders:
    stages:
      - secrets
      - schema: {schema: {type: object, required: [order, reply]}}
    on_fail: retry(2) -> escalate
