{{- if .Values.strimzi.enabled }}
{{- $settings := include "verdict-sidecar.settings" . | fromYaml }}
{{- $kinds := .Files.Get "topics.yaml" | fromYaml }}
{{- $topics := dict }}
{{- if eq .Values.mode "sidecar" }}
{{- range $settings.inputs }}{{ $_ := set $topics . dict }}{{ end }}
{{- else }}
{{- range $suffix, $kind := $kinds }}
{{- $_ := set $topics (print ($settings.topics.prefix | default "verify") "." $suffix) $kind }}
{{- end }}
{{- range $queue := $settings.queues }}
{{- with ($queue | default dict).topic }}{{ $_ := set $topics . $kinds.escalations }}{{ end }}
{{- end }}
{{- end }}
{{- $days := $settings.topics.retention_days | default 7 }}
{{- $replicas := int ($settings.topics.replication | default 3) }}
{{- range $name, $kind := $topics }}
{{- $config := $kind.config | default (dict "cleanup.policy" "delete" "retention.ms" (mulf $days 86400000 | int64 | toString)) }}
---
apiVersion: {{ $.Values.strimzi.apiVersion }}
kind: KafkaTopic
metadata:
  name: {{ regexReplaceAll "[^a-z0-9.]+" (lower $name) "-" | quote }}
  namespace: {{ $.Values.strimzi.namespace | default $.Release.Namespace | quote }}
  labels:
    {{- include "verdict-sidecar.labels" $ | nindent 4 }}
    strimzi.io/cluster: {{ $.Values.strimzi.cluster | required "Set strimzi.cluster." | quote }}
  annotations:
    {{- /* Strimzi deletes a topic with its resource, and these hold the audit trail and the queue. */}}
    helm.sh/resource-policy: keep
spec:
  topicName: {{ quote $name }}
  partitions: {{ $kind.partitions | default $settings.topics.partitions | default 6 }}
  replicas: {{ $replicas }}
  config: {{ merge (ternary (dict "min.insync.replicas" "2") dict (gt $replicas 2)) $config | toJson }}
{{- end }}
{{- end }}
