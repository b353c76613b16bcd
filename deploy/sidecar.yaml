# The config in compose.yaml. With no chains it runs the rules; add a judge, and it checks grounding too.
kafka: {bootstrap_servers: "kafka:19092"}
topics:
  input:
    - agent.outputs
    - {name: otlp_spans, format: otlp_proto}
http: {host: 0.0.0.0}
console:
  host: 0.0.0.0
  reviewers:
    reviewer: {token_env: REVIEW_TOKEN}
models: {offline: true}
