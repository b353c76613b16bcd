{{- if and (eq .Values.mode "deployment") .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "verdict-sidecar.name" . }}
  labels: {{- include "verdict-sidecar.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "verdict-sidecar.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  {{- /* A rule with an empty `from` would let everyone in. */}}
  ingress:
    {{- with $policy.metricsFrom }}
    - {ports: [{port: sidecar-http}], from: {{ toJson . }}}
    {{- end }}
    {{- with $policy.consoleFrom }}
    - {ports: [{port: console}], from: {{ toJson . }}}
    {{- end }}
    {{- with $policy.gateFrom }}
    - {ports: [{port: gate}], from: {{ toJson . }}}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
