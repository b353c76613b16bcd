{{- if and (eq .Values.mode "deployment") .Values.keda.enabled }}
{{- $settings := include "verdict-sidecar.settings" . | fromYaml }}
{{- $keda := .Values.keda }}
{{- if not (has "verify" $settings.roles) }}{{ fail "keda needs the verify role." }}{{ end }}
{{- if and $settings.secured (not (or $keda.authentication $keda.metadata)) }}
{{- fail "KEDA logs in to Kafka by itself: set keda.authentication." }}
{{- end }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "verdict-sidecar.name" . }}
  labels: {{- include "verdict-sidecar.labels" . | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "verdict-sidecar.name" . }}-{{ ternary "verify" "all" .Values.perRole }}
  minReplicaCount: {{ $keda.minReplicas }}
  maxReplicaCount: {{ $keda.maxReplicas }}
  triggers:
    {{- range $settings.inputs }}
    {{- $metadata := dict "bootstrapServers" $settings.servers "consumerGroup" $settings.group "topic" . }}
    {{- $_ := set $metadata "lagThreshold" (int $keda.lagThreshold | toString) }}
    {{- $_ := set $metadata "offsetResetPolicy" $settings.start }}
    - type: kafka
      metadata: {{ mergeOverwrite $metadata $keda.metadata | toJson }}
      {{- with $keda.authentication }}
      authenticationRef: {name: {{ quote . }}}
      {{- end }}
    {{- end }}
{{- end }}
