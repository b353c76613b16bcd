{{/* For a parent chart's `initContainers`. Pass it `index .Subcharts "verdict-sidecar"`. */}}
{{- define "verdict-sidecar.sidecar" -}}
{{- if ne .Values.mode "sidecar" }}{{ fail "verdict-sidecar.sidecar needs `mode: sidecar`" }}{{ end -}}
{{ include "verdict-sidecar.container" (dict "Values" .Values "Chart" .Chart "Release" .Release "roles" (include "verdict-sidecar.settings" . | fromYaml).roles) }}
  restartPolicy: Always
{{- end }}

{{- define "verdict-sidecar.gateUrl" -}}
http://127.0.0.1:{{ .Values.ports.gate }}
{{- end }}

{{- define "verdict-sidecar.container" -}}
{{- $settings := include "verdict-sidecar.settings" . | fromYaml -}}
{{- $image := .Values.image -}}
{{- $tls := .Values.kafka.tls -}}
- name: verdict-sidecar
  image: "{{ $image.repository }}{{ with $image.digest }}@{{ . }}{{ else }}:{{ $image.tag | default .Chart.AppVersion }}{{ end }}"
  imagePullPolicy: {{ $image.pullPolicy }}
  args:
    - run
    {{- range .roles }}
    - --role={{ . }}
    {{- end }}
  env:
    {{- range $name, $value := include "verdict-sidecar.variables" . | fromYaml }}
    - name: {{ $name }}
      {{- /* Kubernetes would expand $(NAME) in a value. */}}
      value: {{ $value | replace "$" "$$" | quote }}
    {{- end }}
    {{- if .Values.kafka.sasl.passwordSecret.name }}
    - name: SIDECAR_KAFKA__SASL__PASSWORD
      valueFrom:
        secretKeyRef: {{ toJson .Values.kafka.sasl.passwordSecret }}
    {{- end }}
    {{- with .Values.env }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- with .Values.secrets }}
  envFrom:
    {{- range . }}
    - secretRef: {name: {{ quote . }}}
    {{- end }}
  {{- end }}
  ports:
    - {name: sidecar-http, containerPort: {{ $settings.httpPort }}}
    {{- if has "review" .roles }}
    - {name: console, containerPort: {{ .Values.ports.console }}}
    {{- end }}
    {{- if and .Values.gate.expose (has "verify" .roles) }}
    - {name: gate, containerPort: {{ .Values.ports.gate }}}
    {{- end }}
  {{- /* Models load before the port opens. Neither of the first two probes depends on Kafka. */}}
  startupProbe:
    httpGet: {path: /livez, port: sidecar-http}
    periodSeconds: 2
    timeoutSeconds: 2
    failureThreshold: 300
  livenessProbe:
    httpGet: {path: /livez, port: sidecar-http}
    timeoutSeconds: 5
    failureThreshold: 6
  {{- /* A judge's closed account fails /readyz on every Pod, and would leave these Services with none. */}}
  {{- $exposed := or (and .Values.gate.expose (has "verify" .roles)) (and .Values.console.expose (has "review" .roles)) }}
  readinessProbe:
    httpGet: {path: {{ ternary "/readyz?serving" "/readyz" $exposed | quote }}, port: sidecar-http}
    timeoutSeconds: 5
  resources: {{ toJson .Values.resources }}
  securityContext: {{ toJson .Values.securityContext }}
  volumeMounts:
    - {name: sidecar-config, mountPath: /etc/sidecar, readOnly: true}
    - {name: sidecar-tmp, mountPath: /tmp}
    {{- if $tls.caSecret.name }}
    - {name: sidecar-kafka-ca, mountPath: /etc/kafka/ca, readOnly: true}
    {{- end }}
    {{- if $tls.certificateSecret.name }}
    - {name: sidecar-kafka-user, mountPath: /etc/kafka/user, readOnly: true}
    {{- end }}
    {{- with .Values.volumeMounts }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{- define "verdict-sidecar.variables" -}}
{{- $settings := include "verdict-sidecar.settings" . | fromYaml -}}
{{- $tls := .Values.kafka.tls -}}
SIDECAR_CONFIG: /etc/sidecar/sidecar.yaml
SIDECAR_HTTP__HOST: "0.0.0.0"
SIDECAR_HTTP__PORT: {{ quote $settings.httpPort }}
SIDECAR_KAFKA__BOOTSTRAP_SERVERS: {{ $settings.servers | required "Set kafka.bootstrapServers." | quote }}
SIDECAR_KAFKA__GROUP: {{ quote $settings.group }}
{{- if $tls.caSecret.name }}
SIDECAR_KAFKA__TLS__CA_FILE: /etc/kafka/ca/ca.crt
{{- end }}
{{- if $tls.certificateSecret.name }}
SIDECAR_KAFKA__TLS__CERT_FILE: /etc/kafka/user/tls.crt
SIDECAR_KAFKA__TLS__KEY_FILE: /etc/kafka/user/tls.key
{{- else if and $tls.enabled (not $tls.caSecret.name) }}
SIDECAR_KAFKA__TLS: "{}"
{{- end }}
{{- with .Values.kafka.sasl.mechanism }}
SIDECAR_KAFKA__SASL__MECHANISM: {{ . }}
{{- end }}
{{- with .Values.kafka.sasl.username }}
SIDECAR_KAFKA__SASL__USERNAME: {{ quote . }}
{{- end }}
{{- with .Values.otlpEndpoint }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote . }}
{{- end }}
{{- if .Values.downloadModels }}
XDG_CACHE_HOME: /tmp/cache
{{- else }}
SIDECAR_MODELS__OFFLINE: "true"
{{- end }}
{{- if .Values.strimzi.enabled }}
SIDECAR_TOPICS__CREATE: "false"
{{- end }}
{{- if eq .Values.mode "sidecar" }}
SIDECAR_NATIVE_SIDECAR: "true"
SIDECAR_INGEST__GATE__PORT: {{ quote .Values.ports.gate }}
{{- with $settings.ownInputs }}
SIDECAR_TOPICS__INPUT: {{ toJson . | quote }}
{{- end }}
{{- end }}
{{- if and .Values.gate.expose (has "verify" .roles) }}
{{- if eq .Values.mode "sidecar" }}{{ fail "gate.expose is for `mode: deployment`. A sidecar serves its own Pod." }}{{ end }}
{{- $gate := ((fromYaml .Values.config).ingest | default dict).gate }}
{{- if not (and (kindIs "map" $gate) $gate.token_envs) }}
{{- fail "gate.expose needs ingest.gate.token_envs in the config." }}
{{- end }}
SIDECAR_INGEST__GATE__HOST: "0.0.0.0"
SIDECAR_INGEST__GATE__PORT: {{ quote .Values.ports.gate }}
{{- end }}
{{- if has "review" .roles }}
SIDECAR_CONSOLE__PORT: {{ quote .Values.ports.console }}
{{- if .Values.console.expose }}
{{- if not (or $settings.console.reviewers $settings.console.proxy) }}
{{- fail "console.expose needs console.reviewers or console.proxy in the config." }}
{{- end }}
{{- $service := print (include "verdict-sidecar.name" .) "-console" }}
{{- $hosts := list $service (print $service "." .Release.Namespace) (print $service "." .Release.Namespace ".svc") }}
SIDECAR_CONSOLE__HOST: "0.0.0.0"
SIDECAR_CONSOLE__ALLOWED_HOSTS: {{ concat $hosts ($settings.console.allowed_hosts | default list) | toJson | quote }}
{{- end }}
{{- end }}
{{- end }}

{{- define "verdict-sidecar.volumes" -}}
{{- $tls := .Values.kafka.tls -}}
- name: sidecar-config
  configMap: {name: {{ include "verdict-sidecar.name" . }}}
- name: sidecar-tmp
  emptyDir: {sizeLimit: {{ .Values.scratchSize }}}
{{- with $tls.caSecret.name }}
- name: sidecar-kafka-ca
  secret:
    secretName: {{ quote . }}
    items: [{key: {{ quote $tls.caSecret.key }}, path: ca.crt}]
{{- end }}
{{- with $tls.certificateSecret.name }}
- name: sidecar-kafka-user
  secret:
    secretName: {{ quote . }}
    items:
      - {key: {{ quote $tls.certificateSecret.certificateKey }}, path: tls.crt}
      - {key: {{ quote $tls.certificateSecret.privateKey }}, path: tls.key}
{{- end }}
{{- with .Values.volumes }}
{{ toYaml . }}
{{- end }}
{{- end }}
