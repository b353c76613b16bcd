# `deployment` runs the service. `sidecar` leaves the Pod to a chart that includes this one.
mode: deployment

image:
  # Build it from deploy/Dockerfile, and push it where the cluster can pull it.
  repository: verdict-sidecar
  # By default the chart's appVersion. A digest wins over a tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent

# The config file, as text: `--set-file config=sidecar.yaml`, or `config: |`.
# Helm sorts the keys of a map, which would change the order of chains and judges.
config: ""

# What is set here wins over the config.
kafka:
  bootstrapServers: ""
  tls:
    # Either Secret turns TLS on too.
    enabled: false
    caSecret: {name: "", key: ca.crt}
    certificateSecret: {name: "", certificateKey: tls.crt, privateKey: tls.key}
  sasl:
    mechanism: ""
    username: ""
    passwordSecret: {name: "", key: password}

# Existing Secrets whose keys become variables: judges' keys, webhooks' URLs, AUDIT_KEY and reviewers' tokens.
secrets: []
env: []
# Where spans go, such as http://collector:4318.
otlpEndpoint: ""
# Pods fetch and prepare every model into /tmp at each start, and the image's own are not used. Any model but the
# default ones then needs an image with the `models` extra, which deploy/Dockerfile leaves out.
downloadModels: false

ports:
  # Health and metrics. 0 stands for 8080, or for a sidecar 8090, since the agent may well use 8080.
  http: 0
  console: 8081
  gate: 8082

resources:
  requests: {cpu: 500m, memory: 1Gi}
  limits: {memory: 3Gi}
# /tmp, which holds the review role's views and the list of conversations.
scratchSize: 6Gi
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
  seccompProfile: {type: RuntimeDefault}
volumes: []
volumeMounts: []

# KafkaTopic resources: the service's own topics, or for a sidecar its application's input topics.
strimzi:
  enabled: false
  apiVersion: kafka.strimzi.io/v1
  cluster: ""
  # Where the topic operator looks. By default the release's namespace.
  namespace: ""

# The rest is for `mode: deployment`.

# By default, every role that the config allows.
roles: []
# A Deployment for each role, instead of one for all.
perRole: false
replicas: 1
# With perRole: a role's own `replicas`, `resources`, `secrets`, `env` and `kafka`.
roleValues: {}

console:
  # A Service for the console, which needs reviewers or a proxy in the config. Without it, use port-forward.
  expose: false

gate:
  # A Service for the HTTP gate. It needs ingest.gate.token_envs in the config, and those variables in `secrets`.
  expose: false

serviceAccount:
  create: true
  name: ""
  annotations: {}
imagePullSecrets: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

# Scales the Deployment that runs `verify` on its group's lag.
keda:
  enabled: false
  minReplicas: 1
  maxReplicas: 6
  lagThreshold: 1000
  # A TriggerAuthentication of yours, for a broker with TLS or SASL.
  authentication: ""
  # More of the Kafka scaler's metadata.
  metadata: {}

podDisruptionBudget:
  enabled: false
  maxUnavailable: 1

networkPolicy:
  enabled: false
  # Peers that may reach each port. With none, nobody may.
  metricsFrom: []
  consoleFrom: []
  gateFrom: []
  # Egress rules for Kafka, judges and the collector; DNS is added. With none, egress is not limited.
  egress: []

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
