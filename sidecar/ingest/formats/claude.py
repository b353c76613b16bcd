"""Claude.ai's data export."""

from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.events.dialects import as_text, read_content, role_named
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.formats.branches import branch
from sidecar.ingest.formats.reader import Reader, Turn
from sidecar.ingest.values import first, objects


class ClaudeExport(Reader):
    """Reads the conversations of a Claude.ai export."""

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        return "chat_messages" in row

    def take(self, row: dict[str, Any]) -> Iterator[Turn]:
        if not isinstance(row.get("chat_messages", ""), list | None):
            raise InputError("chat_messages: a list is required in a Claude.ai conversation")
        talk = self.begin(first(row, "uuid", "id"))
        talk.shared.update(model=row.get("model"), time=self.time(row.get("created_at")))
        for message in self._shown(objects(row["chat_messages"]), row.get("current_leaf_message_uuid")):
            self._message(talk, message)
            yield from self.ready()
        self.end(talk)
        if not talk.turns:
            self.skip("a conversation without a reply")

    def _shown(self, messages: list[dict[str, Any]], leaf: Any) -> list[dict[str, Any]]:
        """Newer exports link each message to its parent. Links that form no single tree are not trusted."""
        by_id = {as_text(message.get("uuid")): message for message in messages}
        parents = {id: as_text(message.get("parent_message_uuid")) for id, message in by_id.items()}
        roots = [parent for parent in parents.values() if parent not in by_id]
        if len(by_id) < len(messages) or len(set(roots)) != 1 or len(roots) == len(messages):
            return messages
        shown = [by_id.pop(id) for id in branch(parents, leaf) or branch(parents, next(reversed(parents)))]
        for message in by_id.values():
            if message.get("sender") == "assistant":
                self.skip("a reply on a branch that was edited or regenerated")
        return shown

    def _message(self, talk: Conversation, message: dict[str, Any]) -> None:
        role = role_named(message.get("sender"))
        # Where there are blocks, `text` repeats them with the thinking and placeholders mixed in.
        said = read_content(message.get("content") or message.get("text"), separator="\n\n")
        text, calls = said.text, said.calls
        if not text and all(block.get("type") == "text" for block in objects(message.get("content"))):
            text = as_text(message.get("text"))
        for attachment in objects(message.get("attachments")):
            talk.source(attachment.get("file_name"), attachment.get("extracted_content"))
        for call in calls:
            self.call(talk, call.id, call.name, call.arguments)
        talk.take(said)
        if role == "assistant" and not (text.strip() or calls):
            self.skip("an empty reply")
        elif role == "assistant":
            self.reply(talk, text, id=message.get("uuid"), time=message.get("created_at"))
        elif role in ("user", "system"):
            talk.hear(role, text)
        else:
            self.skip("sender: neither human nor assistant", fault=True)
