"""How values are kept: exactly, as JSON, and once more as text that sorts and compares as the values do."""

import struct
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

import msgspec

from extraction.language.folding import folded
from extraction.messages import Message
from extraction.values.types import Value

Values = dict[int, Value]  # by parameter id. One that was not looked for is absent; one that was not found is None.

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
_SIGN_BIT, _ALL_BITS = 1 << 63, (1 << 64) - 1
_encoder = msgspec.json.Encoder(decimal_format="number")
_decoder = msgspec.json.Decoder(dict[int, Any], float_hook=Decimal)


class Trace(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """Where one value came from."""

    texts: list[str]
    snapshot_id: int | None = None
    nodes: list[int] = []
    reason: Message | None = None


def packed(values: Mapping[int, Value]) -> str:
    plain = {key: {"time": value.isoformat()} if isinstance(value, date) else value for key, value in values.items()}
    return _encoder.encode(plain).decode()


def unpacked(text: str) -> Values:
    values = _decoder.decode(text)
    if '{"time":' in text:
        for key, value in values.items():
            if type(value) is dict:
                values[key] = (datetime if "T" in value["time"] else date).fromisoformat(value["time"])
    return values


def milliseconds(moment: date) -> int:
    """A date, or a time with no zone, counts as UTC."""
    if not isinstance(moment, datetime):
        moment = datetime(moment.year, moment.month, moment.day, tzinfo=UTC)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MILLISECOND


def moment_at(milliseconds: int) -> datetime:
    return EPOCH + milliseconds * MILLISECOND


def sort_key(value: Value) -> str | None:
    if value is None:
        return None
    if isinstance(value, str | list):
        return folded(value if isinstance(value, str) else "; ".join(value)).replace("\0", "")
    number = milliseconds(value) if isinstance(value, date) else value
    # With these bits flipped, doubles are in the order of their bytes. Adding zero turns -0 into 0.
    bits = int.from_bytes(struct.pack(">d", float(Decimal(number)) + 0.0))
    return f"{bits ^ (_ALL_BITS if bits & _SIGN_BIT else _SIGN_BIT):016x}".rstrip("0")
