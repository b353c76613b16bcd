"""The sidecar's own topics. Each is named `{prefix}.{suffix}`."""

from dataclasses import dataclass

from sidecar.kafka.settings import TopicSettings

DAY_MS = 86_400_000
FOREVER = -1


@dataclass(frozen=True)
class Topic:
    """One of our topics, with the settings that it is created with. `purpose` and `key` are for the docs."""

    suffix: str
    purpose: str
    key: str
    ordered: bool = False
    """One partition, since readers rely on a single order."""
    compacted: bool = False
    retention_days: int | None = None

    def name(self, settings: TopicSettings) -> str:
        return f"{settings.prefix}.{self.suffix}"

    def partitions(self, settings: TopicSettings) -> int:
        return 1 if self.ordered else settings.partitions

    def config(self, settings: TopicSettings) -> dict[str, str]:
        if self.compacted:
            # Kafka compacts only closed segments, and deleted content must really go.
            return {
                "cleanup.policy": "compact",
                "segment.bytes": str(64 * 2**20),
                "segment.ms": str(DAY_MS),
                "max.compaction.lag.ms": str(DAY_MS),
            }
        days = self.retention_days or settings.retention_days
        config = {
            "cleanup.policy": "delete",
            "retention.ms": str(FOREVER if days == FOREVER else int(days * DAY_MS)),
        }
        # These count on their own retention, which a broker's default cap on size would cut short.
        return config | {"retention.bytes": str(FOREVER)} if self.retention_days else config

    def essential(self, settings: TopicSettings) -> dict[str, str]:
        """The part of `config` without which it would lose what it is there to keep."""
        if self.compacted:
            return {"cleanup.policy": "compact"}
        return self.config(settings) if self.retention_days == FOREVER else {}


INPUT = Topic("", "What agents said and did.", "the producer's choice")
VERDICTS = Topic("verdicts", "A verdict for each event.", "the input record's key, or the event id")
SHADOW_VERDICTS = Topic("shadow-verdicts", "Verdicts of shadow chains. Nothing acts on them.", "event id")
ESCALATIONS = Topic("escalations", "Verdicts for people to settle.", "verdict id", retention_days=30)
REVIEWS = Topic("reviews", "People's decisions.", "verdict id")
RETRIES = Topic("retries", "Requests that an agent answer again.", "the input record's key, or the event id")
RETRY_WAITS = Topic("retry-waits", "Retry requests whose answers are awaited.", "verdict id")
DEAD_LETTERS = Topic("dead-letters", "Records that could not be read.", "topic, partition and offset")
SIGNALS = Topic("signals", "Events' drift signals, without text.", "stream")
DRIFT = Topic("drift", "Drift alerts.", "stream")
AUDIT = Topic("audit", "The audit trail.", "none", ordered=True, retention_days=FOREVER)
LEDGER = Topic("ledger", "Leases on the shared budgets.", "none", ordered=True, retention_days=70)
DEFERRED = Topic(
    "deferred",
    "Where the events are that wait their turn.",
    "group and input partition",
    ordered=True,
    retention_days=30,
)
NOTICES = Topic(
    "notices", "Judges' outages, and the console's own spend.", "none", ordered=True, retention_days=7
)
TURNS = Topic("turns", "Where each conversation's turns lie, without text.", "conversation")
CONVERSATION_STATE = Topic(
    "conversation-state", "Open and recent conversations.", "conversation", compacted=True
)
MONITOR_STATE = Topic("monitor-state", "The state of each drift stream.", "stream", compacted=True)
REVIEW_STATE = Topic("review-state", "Review items.", "item", ordered=True, compacted=True)
REVIEW_CLAIMS = Topic("review-claims", "Who works on which item.", "item", ordered=True, retention_days=1)
LEARNING = Topic("learning", "What cascades have learned.", "cascade", ordered=True, compacted=True)
NOTIFY_STATE = Topic(
    "notify-state",
    "Unsent notifications, and counts of failure kinds.",
    "receiver or failure kind",
    ordered=True,
    compacted=True,
)

OWN = (
    VERDICTS, ESCALATIONS, REVIEWS, RETRIES, RETRY_WAITS, DEAD_LETTERS, SIGNALS, DRIFT, AUDIT, LEDGER,
    MONITOR_STATE, REVIEW_STATE, REVIEW_CLAIMS, LEARNING, DEFERRED, TURNS, CONVERSATION_STATE, NOTICES,
    SHADOW_VERDICTS, NOTIFY_STATE,
)  # fmt: skip
