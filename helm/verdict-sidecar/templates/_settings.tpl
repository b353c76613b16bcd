{{/* What the templates need to know of the config, with the service's defaults, as YAML. */}}
{{- define "verdict-sidecar.settings" -}}
{{- $config := fromYaml .Values.config -}}
{{- with $config.Error }}{{ fail (printf "config is not a YAML mapping: %s" .) }}{{ end -}}
{{- $kafka := $config.kafka | default dict -}}
{{- $topics := $config.topics | default dict -}}
{{- $console := $config.console | default dict -}}
{{- $sidecar := eq .Values.mode "sidecar" -}}
{{- /* Sidecars of different applications must not share a group, or one would verify the other's events. */ -}}
{{- $application := printf "%s.%s" .Release.Namespace .Release.Name -}}
{{- $own := list (dict "name" (print $application ".outputs")) (dict "name" (print $application ".spans") "format" "otlp_proto") -}}
{{- $inputs := $topics.input | default (ternary $own "agent.outputs" $sidecar) -}}
{{- $servers := .Values.kafka.bootstrapServers | default $kafka.bootstrap_servers | default "" -}}
{{- $roles := list "verify" -}}
{{- range $config.chains | default dict }}
{{- if eq (dig "scope" "turn" (. | default dict)) "conversation" }}{{ $roles = append $roles "conversations" | uniq }}{{ end }}
{{- if dig "shadow" false (. | default dict) }}{{ $roles = append $roles "shadow" | uniq }}{{ end }}
{{- end -}}
{{- /* These read the input topics, so a sidecar runs them itself. */ -}}
{{- $reading := $roles -}}
{{- if dig "enabled" true ($config.drift | default dict) }}{{ $roles = append $roles "monitor" }}{{ end -}}
{{- $roles = append $roles "review" -}}
{{- if hasKey $config "audit" }}{{ $roles = append $roles "audit" }}{{ end -}}
{{- range list "notify" "scores" }}{{ if get $config . }}{{ $roles = append $roles . }}{{ end }}{{ end -}}
{{- range ternary list .Values.roles $sidecar }}
{{- if not (has . $roles) }}{{ fail (printf "The config leaves the %s role off: audit, notify and scores each need their section, monitor drift.enabled, shadow a chain with `shadow: true`, and conversations a chain with `scope: conversation`." .) }}{{ end }}
{{- end }}
{{- if or ($kafka.sasl | default dict).password (and (kindIs "map" $kafka.tls) $kafka.tls.key_password) }}
{{- fail "The config becomes a ConfigMap, so it may hold no password: use kafka.sasl.passwordSecret, or `secrets`." }}
{{- end }}
servers: {{ kindIs "slice" $servers | ternary $servers (list $servers) | join "," | quote }}
group: {{ $kafka.group | default (ternary (print $application ".sidecar") "verdict-sidecar" $sidecar) | quote }}
start: {{ $kafka.start | default "earliest" }}
secured: {{ not (not (or $kafka.tls $kafka.sasl .Values.kafka.tls.enabled .Values.kafka.tls.caSecret.name .Values.kafka.tls.certificateSecret.name .Values.kafka.sasl.mechanism)) }}
drain: {{ dig "drain_seconds" 20 $kafka }}
roles: {{ ternary $reading (.Values.roles | default $roles) $sidecar | toJson }}
ownInputs: {{ and $sidecar (not $topics.input) | ternary $own list | toJson }}
inputs:
{{- range kindIs "slice" $inputs | ternary $inputs (list $inputs) }}
  - {{ if kindIs "map" . }}{{ .name | quote }}{{ else }}{{ quote . }}{{ end }}
{{- end }}
topics: {{ toJson $topics }}
queues: {{ dig "queues" dict ($config.review | default dict) | toJson }}
console: {{ toJson $console }}
httpPort: {{ .Values.ports.http | default (ternary 8090 8080 $sidecar) }}
{{- end }}

{{/* The Deployments by the suffix of their names, each with its roles. */}}
{{- define "verdict-sidecar.workloads" -}}
{{- $roles := (include "verdict-sidecar.settings" . | fromYaml).roles -}}
{{- if eq .Values.mode "sidecar" -}}
{}
{{- else if .Values.perRole -}}
{{- range $roles }}
{{ . }}: [{{ . }}]
{{- end }}
{{- else -}}
all: {{ toJson $roles }}
{{- end -}}
{{- end }}

{{/* The drain, and then the last commit, leaving the group and flushing spans. */}}
{{- define "verdict-sidecar.gracePeriod" -}}
{{- addf (include "verdict-sidecar.settings" . | fromYaml).drain 25 | ceil | int -}}
{{- end }}

{{- define "verdict-sidecar.podAnnotations" -}}
checksum/verdict-sidecar-config: {{ sha256sum .Values.config | quote }}
{{- end }}
