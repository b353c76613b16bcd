# Agents' spans go to the trace back end, and through Kafka to the sidecar. Its spans join them in the back end.
receivers:
  otlp/agents:
    protocols:
      grpc: {endpoint: "0.0.0.0:4317"}
      http: {endpoint: "0.0.0.0:4318"}
  # A port of their own, so that they are not sent to Kafka only to be passed over.
  otlp/sidecar:
    protocols:
      http: {endpoint: "0.0.0.0:4319"}

exporters:
  kafka:
    brokers: ["kafka:19092"]
    # Without this, an answer and its sources may go to different replicas.
    partition_traces_by_id: true
    traces: {topic: otlp_spans, encoding: otlp_proto}
    producer: {compression: zstd, required_acks: -1}
  otlp_grpc/traces:
    endpoint: "jaeger:4317"
    tls: {insecure: true}

service:
  pipelines:
    traces/agents: {receivers: [otlp/agents], exporters: [kafka, otlp_grpc/traces]}
    traces/sidecar: {receivers: [otlp/sidecar], exporters: [otlp_grpc/traces]}
