"""The command, with the commit order broken on purpose, to show that the checker can fail."""

from sidecar.cli import main
from sidecar.kafka.writer import Writer

send, unsent = Writer.send, []


async def confirm_before_sending(writer, records):
    """The first batch of verdicts is still in memory when its offsets are committed, and at any crash."""
    if not unsent and any(record.topic.endswith(".verdicts") for record in records):
        unsent.extend(records)
    else:
        await send(writer, records)


Writer.send = confirm_before_sending
main()
