"""The command, with the commit order broken on purpose, to show that the checker can fail."""

import asyncio

from sidecar.cli import main
from sidecar.kafka.writer import Writer

send, late = Writer.send, set()


async def pretend_to_send(writer, records):
    """Returns at once, so that offsets are committed while their verdicts are still in memory."""
    if (
        not any(record.topic.endswith(".verdicts") for record in records)
        or writer._producer._txn_manager.transactional_id
    ):
        return await send(writer, records)

    async def later():
        await asyncio.sleep(2)
        await send(writer, records)

    late.add(task := asyncio.create_task(later()))
    return task.add_done_callback(late.discard)


Writer.send = pretend_to_send
main()
