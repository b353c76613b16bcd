"""Checks a trail as it streams past, in constant memory, and names the first record at fault."""

from collections.abc import Iterable
from dataclasses import dataclass

from sidecar.audit.keys import Keys
from sidecar.audit.lines import GENESIS, HANDOVER, MAX_BATCH, Checkpoint, Line, is_torn, parse
from sidecar.errors import InputError

# A signature covers the signatures before it, so those are looked at only when it fails.
_DEFERRED = 1000


@dataclass(frozen=True)
class Fault:
    """What is wrong with a trail, and at which record. With `through`, it lies somewhere in that range."""

    record: int
    problem: str
    through: int | None = None
    """Set when the fault can only be placed between `record` and this record."""

    def __str__(self) -> str:
        where = f"Records {self.record} to {self.through}" if self.through else f"Record {self.record}"
        return f"{where}: {self.problem}."


@dataclass(frozen=True)
class Report:
    """True when the trail is intact."""

    fault: Fault | None
    checkpoint: Checkpoint | None
    """The last one that the trusted key vouches for."""
    torn: bool = False
    """The last line is incomplete, as after a crash or during a write. It is not part of the trail."""

    def __bool__(self) -> bool:
        return self.fault is None


class Checker:
    """Trust comes from `public` alone, which may be any key that has signed the trail.

    An earlier key vouches for the one that it hands over to, and a later key for all that it built on.
    With the secret `keys`, a rehash is placed exactly, and not only between two signatures.
    """

    def __init__(
        self, public: str, against: Checkpoint | None = None, first: int = 1, keys: Keys | None = None
    ) -> None:
        if against and against.seq < first:
            raise InputError(f"The checkpoint is of record {against.seq}, before the first one to check.")
        self._public, self._against, self._first, self._keys = public, against, first, keys
        self._seq, self._link = first, GENESIS if first == 1 else None
        self._key: str | None = None
        self._unsigned: list[Line] = []
        self._deferred: list[Checkpoint] = []
        self._vouched: Checkpoint | None = None
        self._torn = False
        self.begun = first == 1
        self.fault: Fault | None = None

    def read(self, text: bytes) -> None:
        """Takes the next line. One that lacks its line break must be the last."""
        if not (bare := text.strip()) or self.fault:
            return
        line = parse(bare)
        if not self.begun and not (line and line.seq >= self._first):
            return
        self.begun = True
        if line is None and not self._torn and not text.endswith(b"\n") and is_torn(bare):
            self._torn = True
        elif line is None or self._torn:
            self._blame("not a record as it was written (edited, reformatted, or of another format)")
        elif line.seq != self._seq:
            self._blame(f"missing or out of order, with record {line.seq} in its place")
        elif not line.fits_its_hash():
            self._blame("edited, since it does not fit its hash")
        elif self._link not in (None, line.prev):
            self._blame("does not follow from the record before it", unsigned_too=True)
        else:
            self._follow(line)

    def report(self) -> Report:
        if not self.fault:
            self._settle()
        if not self.fault:
            self._finish()
        return Report(self.fault, self._vouched, self._torn)

    def _follow(self, line: Line) -> None:
        if checkpoint := line.checkpoint:
            if self._key not in (None, checkpoint.key):
                return self._blame("signed by a key that the trail was not handed to", unsigned_too=True)
            if self._unsigned and not checkpoint.is_signed():
                return self._blame(_FORGED, unsigned_too=True, key=checkpoint.key)
            self._key, self._unsigned = line.next_key(), []
            self._deferred.append(checkpoint)
            if line.kind == HANDOVER or len(self._deferred) >= _DEFERRED:
                self._settle()
        elif len(self._unsigned) >= MAX_BATCH:
            return self._blame("not signed", unsigned_too=True)
        else:
            self._unsigned.append(line)
        if self._against and self._against.seq == line.seq and self._against.hash != line.hash.decode():
            self._settle()
            through = line.seq if line.seq > self._first else None
            self.fault = self.fault or Fault(self._first, "not the trail that the checkpoint is of", through)
        self._seq, self._link = line.seq + 1, line.link()
        return None

    def _finish(self) -> None:
        if self._unsigned:
            self._blame("missing, and with it the signature of the records before", unsigned_too=True)
        elif self._seq == self._first:
            self.fault = Fault(self._first, "missing, since the trail is empty or gone")
        elif not self._vouched:
            self.fault = Fault(
                self._first, "neither this record nor a later one is signed by the trusted key"
            )
        elif self._against and self._against.seq >= self._seq:
            problem = (
                f"missing, since the trail is cut off before the checkpoint's record {self._against.seq}"
            )
            self.fault = Fault(self._seq, problem)

    def _settle(self) -> None:
        deferred, self._deferred = self._deferred, []
        if deferred and not deferred[-1].is_signed():
            bad = next(number for number, each in enumerate(deferred) if not each.is_signed())
            self.fault, deferred = Fault(deferred[bad].seq, _FORGED), deferred[:bad]
        if deferred and (self._vouched or deferred[-1].key == self._public):
            self._vouched = deferred[-1]

    def _blame(self, problem: str, unsigned_too: bool = False, key: str | None = None) -> None:
        """Blames the current record, unless one that is not yet vouched for proves to be at fault."""
        self._settle()
        if self.fault:
            return
        self.fault = Fault(self._seq, problem)
        if secret := self._keys and self._keys.find(self._key or key or self._public):
            for line in self._unsigned:
                if secret.tag(line.text[: line.tagged]) != line.tag:
                    self.fault = Fault(line.seq, "edited and hashed again, since it does not fit its tag")
                    return
        elif unsigned_too and self._unsigned and self._unsigned[0].seq < self._seq:
            self.fault = Fault(self._unsigned[0].seq, problem, self._seq)


_FORGED = "edited and hashed again, since the signature does not fit"


def check(lines: Iterable[bytes], checker: Checker) -> Report:
    for line in lines:
        checker.read(line)
        if checker.fault:
            break
    return checker.report()
