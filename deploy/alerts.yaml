# A counter's series begins at its first event, which `increase` does not see. Rules about rare events
# therefore also look for a series that is new.
groups:
  - name: verdict-sidecar
    rules:
      - alert: SidecarAbsent
        expr: absent(sidecar_ready)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No sidecar is being scraped."}
      - alert: SidecarNotReady
        expr: sidecar_ready == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot work. Its /readyz says why."}
      - alert: SidecarFallingBehind
        expr: |
          sum by (role) (sidecar_lag) > 1000
          and sum by (role) (sidecar_lag) >= sum by (role) (sidecar_lag offset 5m)
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} role is behind, and not catching up."}
      - alert: SidecarJudgeDown
        expr: min by (judge) (sidecar_judge_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Judge {{ $labels.judge }} is down or rate-limiting, and events wait in Kafka."}
      - alert: SidecarEventsUnverified
        expr: |
          sum by (agent) (rate(sidecar_verdicts_total{outcome="unverified"}[10m]))
          / sum by (agent) (rate(sidecar_verdicts_total[10m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of the events of {{ $labels.agent }} could not be checked."}
      - alert: SidecarBudgetNearlySpent
        expr: max by (budget, name) (sidecar_budget_used_ratio) > 0.9
        labels: {severity: warning}
        annotations: {summary: "Budget {{ $labels.budget }} is over 90% spent."}
      - alert: SidecarDeadLetters
        expr: |
          increase(sidecar_dead_letters_total[15m]) > 0
          or (sidecar_dead_letters_total > 0 unless sidecar_dead_letters_total offset 15m)
        labels: {severity: warning}
        annotations: {summary: "Records on {{ $labels.topic }} could not be read."}
      - alert: SidecarRecordsRemoved
        expr: |
          increase(sidecar_records_removed_total[15m]) > 0
          or (sidecar_records_removed_total unless sidecar_records_removed_total offset 15m)
        labels: {severity: critical}
        annotations: {summary: "Kafka removed records of {{ $labels.topic }} before they were read ({{ $labels.cause }})."}
      - alert: SidecarAgentDrifting
        expr: max by (stream, signal) (sidecar_drift_active) == 1
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.signal }} has changed in {{ $labels.stream }}."}
      - alert: SidecarCascadeFellBack
        expr: |
          increase(sidecar_cascade_fallbacks_total[1h]) > 0
          or (sidecar_cascade_fallbacks_total > 0 unless sidecar_cascade_fallbacks_total offset 1h)
        labels: {severity: warning}
        annotations: {summary: "A cascade in {{ $labels.chain }} missed its recall, and asks the judge each time."}
      - alert: SidecarReviewsOverdue
        expr: max by (queue) (sidecar_review_overdue) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Items in the {{ $labels.queue }} queue are past their due time."}
      - alert: SidecarReviewQueueFull
        expr: max(sidecar_review_overflow) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Escalations wait on their topic for room in the review queue."}
      - alert: SidecarEscalationsLost
        expr: |
          increase(sidecar_review_events_total{kind="overflow_expired"}[1h]) > 0
          or (sidecar_review_events_total{kind="overflow_expired"} > 0 unless sidecar_review_events_total offset 1h)
        labels: {severity: critical}
        annotations: {summary: "Retention removed escalations before the review queue had room for them."}
      - alert: SidecarAuditTrailShrank
        expr: max by (namespace) (sidecar_audit_records > 0) < max by (namespace) (max_over_time(sidecar_audit_records[1d]))
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The audit trail is shorter than it was. Run `sidecar audit verify`."}
      - alert: SidecarReceiverDown
        expr: min by (role, receiver) (sidecar_receiver_up) == 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} role cannot deliver to {{ $labels.receiver }}. Its log says why."}
      - alert: SidecarSpansDropped
        expr: sum by (reason) (rate(sidecar_spans_dropped_total[10m])) > 0
        for: 15m
        labels: {severity: info}
        annotations: {summary: "Spans are being dropped ({{ $labels.reason }}). Verdicts are not affected."}
