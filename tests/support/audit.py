"""Trails, and the ways to tamper with ours and with orca-verify's. Record numbers start at 1."""

import json
import subprocess
import sys
from datetime import UTC, datetime
from hashlib import sha256

from sidecar.audit import secret
from sidecar.audit.check import Checker, check
from sidecar.audit.hash_chain import HashChain
from sidecar.audit.keys import Key, Keys
from sidecar.audit.stores import FileStore
from sidecar.audit.trail import AuditTrail

SECRET, OTHER_SECRET = (sha256(name).hexdigest() for name in (b"first test key", b"second test key"))
KEY, OTHER_KEY = (Key(secret.read(text, "test")) for text in (SECRET, OTHER_SECRET))


def batched(*sizes, chain=None):
    """The lines of a trail in batches of these sizes, as the role writes them."""
    chain, lines = chain or HashChain(Keys(KEY)), []
    for size in sizes:
        entries = [(b"login", b'{"n":%d}' % (len(lines) + number)) for number in range(size)]
        for batch in chain.extend(entries, datetime(2027, 1, 1, tzinfo=UTC)):
            lines += batch.split(b"\n")
    return lines


def edited(lines, number):
    return [*lines[: number - 1], lines[number - 1].replace(b'"n":', b'"m":'), *lines[number:]]


def deleted(lines, number):
    return lines[: number - 1] + lines[number:]


def swapped(lines, number):
    return [*lines[: number - 1], lines[number], lines[number - 1], *lines[number + 1 :]]


def encoded(record):
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode()


def rehashed(lines):
    """Makes every number, link and hash right again, from the format as the manual gives it."""
    link, made = "0" * 64, []
    for seq, line in enumerate(lines, 1):
        record = json.loads(line) | {"seq": seq, "prev": link}
        record["hash"] = sha256(encoded(record).rpartition(b',"hash":')[0]).hexdigest()
        made.append(encoded(record))
        link = sha256(made[-1]).hexdigest() if "signature" in record else record["hash"]
    return made


class Ours:
    opening = "from sidecar.audit.trail import AuditTrail; trail = AuditTrail(sys.argv[1], key=sys.argv[2])"
    recording = "trail.record('login', {'n': n})"
    rehashed = staticmethod(rehashed)

    def __init__(self, path):
        self.path, self.checkpoint = path, None

    def write(self, count):
        trail = AuditTrail(self.path, key=SECRET)
        for number in range(count):
            self.checkpoint = trail.record("login", {"n": number})

    def first_bad(self):
        """With the public key and the last checkpoint alone."""
        report = check(FileStore(self.path).lines(), Checker(KEY.public, self.checkpoint))
        return report.fault and report.fault.record


class Orca:
    opening = "from orcaverify.provenance import Provenance; trail = Provenance(sys.argv[1])"
    recording = "trail.record({'n': n})"

    def __init__(self, path):
        from orcaverify.provenance import Provenance

        self.path, self.trail = path, Provenance(str(path))

    def write(self, count):
        for number in range(count):
            self.trail.record({"n": number})

    def first_bad(self):
        result = self.trail.verify()
        return None if result.ok else result.broken_at + 1

    @staticmethod
    def rehashed(lines):
        from orcaverify.provenance import GENESIS, content_hash

        link, made = GENESIS, []
        for seq, line in enumerate(lines):
            record = json.loads(line) | {"seq": seq, "prev_hash": link}
            link = record["content_hash"] = content_hash(seq, record["timestamp"], link, record["payload"])
            made.append(encoded(record))
        return made


def _rewrite(change):
    def tamper(tool):
        lines = change(tool, tool.path.read_bytes().splitlines())
        tool.path.write_bytes(b"".join(line + b"\n" for line in lines))

    return tamper


def write_at_once(tool, each=100):
    program = (
        f"import sys; {tool.opening}; print(flush=True); input()\nfor n in range({each}): {tool.recording}"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writers = [
        subprocess.Popen([sys.executable, "-c", program, tool.path, SECRET], **pipes) for _ in range(4)
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
    if any(writer.returncode for writer in writers):
        raise ValueError("a writer failed")


def tear_and_go_on(tool):
    whole = tool.path.read_bytes()
    tool.path.write_bytes(whole + whole[:60])
    tool.write(2)


CASES = {
    "Record 7 edited": (_rewrite(lambda _, lines: edited(lines, 7)), 7),
    "Record 7 deleted": (_rewrite(lambda _, lines: deleted(lines, 7)), 7),
    "Records 7 and 8 swapped": (_rewrite(lambda _, lines: swapped(lines, 7)), 7),
    "Record 7 edited, and all hashed again": (
        _rewrite(lambda tool, lines: tool.rehashed(edited(lines, 7))),
        7,
    ),
    "Cut off after record 15": (_rewrite(lambda _, lines: lines[:15]), 16),
    "File removed": (lambda tool: tool.path.unlink(), 1),
    "Four processes append at once": (write_at_once, None),
    "A torn last line, then more appends": (tear_and_go_on, None),
}
"""What is done to a trail of 20 records, and the first bad record after it."""


def outcome(kind, path, case):
    """The first bad record, None if the trail passes, or `error`."""
    tool = kind(path)
    tool.write(20)
    try:
        CASES[case][0](tool)
        return tool.first_bad()
    except ValueError:
        return "error"
