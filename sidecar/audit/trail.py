"""The audit trail for the library: the same chain as the service's, in a file or another store."""

import os
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

from sidecar.audit import entries, secret
from sidecar.audit.check import Checker, Report, check
from sidecar.audit.hash_chain import Entry, HashChain, Head, head_of
from sidecar.audit.keys import Key, Keys
from sidecar.audit.lines import KIND, MAX_DATA, Checkpoint, parse
from sidecar.audit.settings import AuditSettings
from sidecar.audit.stores import FileStore, MemoryStore, Store
from sidecar.errors import InputError
from sidecar.events import AgentOutput, Review, Verdict
from sidecar.masking import mask_secrets


class _Seen(NamedTuple):
    """The store's last line, which need not be checked again, and the head that goes with it."""

    line: bytes | None
    head: Head | None


class AuditTrail:
    """A sink for a `Verifier`. `store` is a path or a `Store`, and by default memory.

    `key` is the secret, and by default that in AUDIT_KEY. Each record is signed, and stored before the call
    returns. Threads can share a trail, and processes a file.
    """

    def __init__(
        self,
        store: Store | str | os.PathLike[str] | None = None,
        *,
        key: str | None = None,
        previous_key: str | None = None,
    ) -> None:
        if store is None:
            store = MemoryStore()
        self.store = store if isinstance(store, Store) else FileStore(store)
        keys = AuditSettings().load_keys() if key is None else Keys(Key(secret.read(key, "given")))
        if previous_key is not None:
            keys = keys._replace(previous=Key(secret.read(previous_key, "given as previous")))
        self._keys, self._key = keys, keys.current
        self._seen = _Seen(None, None)
        self._append()

    @property
    def public_key(self) -> str:
        return self._key.public

    def __call__(self, event: AgentOutput, verdict: Verdict) -> None:
        published = verdict.to_bytes()
        fields = entries.fields_of(published)
        fields["content_hash"] = verdict.content_hash or self.content_hash(event)
        try:
            entry = entries.verdict(fields, published, self._key)
        except ValueError:
            raise InputError(f"The verdict's names are longer than {MAX_DATA:,} bytes.") from None
        self._append(entry)

    def review(self, review: Review) -> Checkpoint | None:
        return self._append(entries.review(review, self._key))

    def record(
        self, kind: str, data: Mapping[str, Any] | None = None, *, content: str | None = None
    ) -> Checkpoint | None:
        """An event of your own. `data` is stored, with secrets masked; `content` only as a keyed hash."""
        if not re.fullmatch(KIND, kind) or kind.encode() in entries.RESERVED:
            reserved = b", ".join(entries.RESERVED).decode()
            raise InputError(f"A record's kind is a short name in lower case, other than {reserved}.")
        try:
            fields = mask_secrets(to_jsonable_python(dict(data or {})))
            if content is not None:
                fields["text_hash"] = self.text_hash(content)
            encoded = to_json(fields, inf_nan_mode="strings")
        except (PydanticSerializationError, ValueError):
            raise InputError("A record's data must be JSON values, and its text valid Unicode.") from None
        if len(encoded) > MAX_DATA:
            raise InputError(f"A record's data is at most {MAX_DATA:,} bytes. Give long text as `content`.")
        return self._append((kind.encode(), encoded))

    def content_hash(self, event: AgentOutput) -> str:
        """To show that a record is of this event."""
        return self._key.content_hash(event.digest())

    def text_hash(self, text: str | bytes) -> str:
        """To show that a record is of this note, `content` or published verdict."""
        return self._key.text_hash(text.encode() if isinstance(text, str) else text)

    def checkpoint(self) -> Checkpoint | None:
        """The latest. Keep it where the trail's writers cannot reach."""
        return self._append()

    def verify(self, against: Checkpoint | None = None) -> Report:
        """By default, against the last checkpoint that this object has seen."""
        head = self._seen.head
        checker = Checker(self._key.public, against or (head.checkpoint if head else None), keys=self._keys)
        return check(self.store.lines(), checker)

    def _append(self, *given: Entry) -> Checkpoint | None:
        store = self.store
        with store.lock():
            last, seen = store.last(), self._seen
            head = seen.head
            if last and last != seen.line:
                found = head_of(parse(last), self._keys)
                # If the store has lost records, the gap stays for a check to find.
                if not head or found.checkpoint.seq >= head.checkpoint.seq:
                    head = found
            if torn := store.mend():
                given = (entries.torn(torn, self._key), *given)
            chain = HashChain(self._keys, head)
            for last in chain.extend(given, datetime.now(UTC), room=0):
                store.append(last)
        # Only now, since a store's lock may be a transaction, whose commit can fail.
        self._seen = _Seen(last, chain.head)
        return chain.head.checkpoint if chain.head else None
