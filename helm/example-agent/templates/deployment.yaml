{{- $sidecar := index .Subcharts "verdict-sidecar" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: {{ quote .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ quote .Release.Name }}}
      annotations: {{- include "verdict-sidecar.podAnnotations" $sidecar | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- /* The sidecar is stopped after the agent, so add the time that the agent takes. */}}
      terminationGracePeriodSeconds: {{ include "verdict-sidecar.gracePeriod" $sidecar | add 10 }}
      initContainers: {{- include "verdict-sidecar.sidecar" $sidecar | nindent 8 }}
      containers:
        - name: agent
          image: {{ .Values.image }}
          command: [python, -c, {{ .Files.Get "agent.py" | toJson }}]
          env:
            - {name: VERDICT_URL, value: {{ include "verdict-sidecar.gateUrl" $sidecar | quote }}}
          securityContext: {{ toJson $sidecar.Values.securityContext }}
      volumes: {{- include "verdict-sidecar.volumes" $sidecar | nindent 8 }}
