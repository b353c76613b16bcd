{{- if and .Values.roleValues (not .Values.perRole) }}{{ fail "roleValues needs perRole." }}{{ end }}
{{- range $component, $roles := include "verdict-sidecar.workloads" . | fromYaml }}
{{- $values := mergeOverwrite (toJson $.Values | fromJson) (get $.Values.roleValues $component | default dict) }}
{{- $context := dict "Values" $values "Chart" $.Chart "Release" $.Release "roles" $roles }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "verdict-sidecar.name" $ }}-{{ $component }}
  labels: {{- include "verdict-sidecar.labels" $ | nindent 4 }}
spec:
  {{- if not (and $values.keda.enabled (has "verify" $roles)) }}
  replicas: {{ int $values.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "verdict-sidecar.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
  template:
    metadata:
      labels:
        {{- include "verdict-sidecar.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $component }}
        {{- range $name, $value := $values.podLabels }}
        {{ $name }}: {{ quote $value }}
        {{- end }}
      annotations:
        {{- include "verdict-sidecar.podAnnotations" $ | nindent 8 }}
        {{- range $name, $value := $values.podAnnotations }}
        {{ $name }}: {{ quote $value }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "verdict-sidecar.serviceAccount" $ }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ include "verdict-sidecar.gracePeriod" $ }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers: {{- include "verdict-sidecar.container" $context | nindent 8 }}
      volumes: {{- include "verdict-sidecar.volumes" $context | nindent 8 }}
{{- if $values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "verdict-sidecar.name" $ }}-{{ $component }}
  labels: {{- include "verdict-sidecar.labels" $ | nindent 4 }}
spec:
  maxUnavailable: {{ $values.podDisruptionBudget.maxUnavailable }}
  {{- /* While Kafka is down no Pod is ready, which must not block a node's drain. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "verdict-sidecar.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $component }}
{{- end }}
{{- end }}
