import tracemalloc

import cramjam
import pytest
from aiokafka.record.default_records import DefaultRecordBatch, DefaultRecordBatchBuilder
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecar.kafka import batches

NONE, GZIP, SNAPPY, LZ4, ZSTD, SNAPPY_IN_ONE_BLOCK = range(6)


def batch(values, codec):
    builder = DefaultRecordBatchBuilder(2, codec % SNAPPY_IN_ONE_BLOCK, 0, -1, -1, -1, 2**30)
    for offset, value in enumerate(values):
        builder.append(offset, 1000 + offset, None, value, [])
    built = bytearray(builder.build())
    if codec == SNAPPY_IN_ONE_BLOCK:
        built[22] |= SNAPPY
        built[batches.HEADER_BYTES :] = bytes(cramjam.snappy.compress_raw(built[batches.HEADER_BYTES :]))
    return memoryview(built)


def read(packed, largest):
    for piece in batches.pieces(packed, largest):
        if isinstance(piece, batches.Skipped):
            yield piece.offset_delta, 1000 + piece.timestamp_delta, None
        else:
            yield from (
                (record.offset, record.timestamp, record.value) for record in DefaultRecordBatch(piece)
            )


@settings(max_examples=300)
@given(st.lists(st.integers(0, 180) | st.integers(210, 900), min_size=1, max_size=30), st.integers(0, 5))
def test_wherever_pieces_end_each_record_comes_once_and_only_large_ones_are_skipped(sizes, codec):
    values = [bytes([number]) * size for number, size in enumerate(sizes)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "PIECE_BYTES", 64)
        assert list(read(batch(values, codec), 200)) == [
            (number, 1000 + number, value if len(value) < 200 else None)
            for number, value in enumerate(values)
        ]


@pytest.mark.parametrize("codec", [GZIP, SNAPPY, LZ4, ZSTD])
def test_memory_does_not_grow_with_what_a_batch_unpacks_to(codec):
    packed = batch([b"a" * 2**24, *[b"b" * 2**16] * 256], codec)
    tracemalloc.start()
    try:
        sizes = [value and len(value) for _, _, value in read(packed, 2**20)]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert sizes == [None, *[2**16] * 256]
    assert peak < 12 * 2**20


def test_a_batch_that_a_fetch_cuts_short_is_left_for_the_next():
    whole = bytes(batch([b"one"], NONE))
    for cut in (0, 5, 12, len(whole) - 1):
        assert [bytes(each) for each in batches.split(whole * 2 + whole[:cut])] == [whole] * 2
