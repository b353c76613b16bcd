"""The `conversations` role: a verdict on each conversation, once it has ended."""
