"""Arrays as fields of stored state: their type, shape and compressed bytes, so that they come back exactly."""

import zlib
from base64 import b64decode, b64encode
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator

_TYPES = ("<f4", "<u4", "|i1")


def _pack(array: NDArray[Any]) -> dict[str, Any]:
    data = b64encode(zlib.compress(array.tobytes(), 1)).decode()
    return {"type": array.dtype.str, "shape": array.shape, "zlib": data}


def _unpack(packed: Any) -> NDArray[Any]:
    try:
        kind = _TYPES[_TYPES.index(packed["type"])]
        return np.frombuffer(zlib.decompress(b64decode(packed["zlib"])), kind).reshape(packed["shape"]).copy()
    except (KeyError, TypeError, zlib.error) as error:
        raise ValueError("not a packed array") from error


Array = Annotated[NDArray[Any], PlainValidator(_unpack), PlainSerializer(_pack)]


def with_columns(values: Array, kept: Array, added: int) -> Array:
    """Drops the columns that are not `kept`, and appends `added` unknown ones."""
    unknown = np.full((len(values), added), np.nan, np.float32)
    return np.ascontiguousarray(np.hstack([values[:, kept], unknown]))
