# The service's own topics. What one leaves out comes from the config's `topics`. A test holds this to the code.
verdicts: {}
shadow-verdicts: {}
escalations:
  config:
    cleanup.policy: delete
    retention.ms: '2592000000'
    retention.bytes: '-1'
reviews: {}
retries: {}
retry-waits: {}
dead-letters: {}
signals: {}
drift: {}
audit:
  partitions: 1
  config:
    cleanup.policy: delete
    retention.ms: '-1'
    retention.bytes: '-1'
ledger:
  partitions: 1
  config:
    cleanup.policy: delete
    retention.ms: '6048000000'
    retention.bytes: '-1'
monitor-state:
  config:
    cleanup.policy: compact
    segment.bytes: '67108864'
    segment.ms: '86400000'
    max.compaction.lag.ms: '86400000'
review-state:
  partitions: 1
  config:
    cleanup.policy: compact
    segment.bytes: '67108864'
    segment.ms: '86400000'
    max.compaction.lag.ms: '86400000'
review-claims:
  partitions: 1
  config:
    cleanup.policy: delete
    retention.ms: '86400000'
    retention.bytes: '-1'
learning:
  partitions: 1
  config:
    cleanup.policy: compact
    segment.bytes: '67108864'
    segment.ms: '86400000'
    max.compaction.lag.ms: '86400000'
deferred:
  partitions: 1
  config:
    cleanup.policy: delete
    retention.ms: '2592000000'
    retention.bytes: '-1'
turns: {}
conversation-state:
  config:
    cleanup.policy: compact
    segment.bytes: '67108864'
    segment.ms: '86400000'
    max.compaction.lag.ms: '86400000'
notify-state:
  partitions: 1
  config:
    cleanup.policy: compact
    segment.bytes: '67108864'
    segment.ms: '86400000'
    max.compaction.lag.ms: '86400000'
notices:
  partitions: 1
  config:
    cleanup.policy: delete
    retention.ms: '604800000'
    retention.bytes: '-1'
