# For retrying_agent.py: a reply must name an order, and an agent gets two more tries.
chains:
  orders:
    stages:
      - secrets
      - schema: {schema: {type: object, required: [order, reply]}}
    on_fail: retry(2) -> escalate
