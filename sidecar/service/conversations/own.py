"""The topics of the `conversations` role."""

from sidecar.kafka.topics import Topic

TURNS = Topic("turns", "Where each conversation's turns lie, without text.", "conversation")
CONVERSATION_STATE = Topic(
    "conversation-state", "Open and recent conversations.", "conversation", compacted=True
)
