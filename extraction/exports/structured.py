"""JSON, JSON Lines and XML."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.sax.saxutils import escape, quoteattr

import msgspec

from extraction.exports.table import Table, as_text, distinct, encodable
from extraction.messages import Message
from extraction.values.types import Value

_JSON = msgspec.json.Encoder(decimal_format="number")
# XML 1.0 cannot hold these even as references. Office and .NET spell them `_xHHHH_`, and so a literal `_x0041_` too.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_json(table: Table, file: BinaryIO) -> list[Message]:
    file.write(b"[")
    for number, line in enumerate(_objects(table)):
        file.write((b",\n" if number else b"\n") + line)
    file.write(b"\n]\n")
    return []


def write_json_lines(table: Table, file: BinaryIO) -> list[Message]:
    for line in _objects(table):
        file.write(line + b"\n")
    return []


def _objects(table: Table) -> Iterator[bytes]:
    names = distinct(encodable(column.name) for column in table.columns)
    for row in table.rows:
        yield _JSON.encode(dict(zip(names, map(_json_value, row), strict=True)))


def _json_value(value: Value) -> Value:
    if isinstance(value, list):
        return list(map(encodable, value))
    return encodable(value) if isinstance(value, str) else value


def write_xml(table: Table, file: BinaryIO) -> list[Message]:
    names = [quoteattr(_xml_characters(name)) for name in distinct(column.name for column in table.columns)]
    params = "".join(
        f'<param name={name} type="{column.type.kind}" unit={quoteattr(_xml_characters(column.type.unit))}/>\n'
        for name, column in zip(names, table.columns, strict=True)
    )
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<facts>\n<params>\n{params}</params>\n'.encode())
    for row in table.rows:
        values = "".join(
            f"<value name={name}>{_xml_content(value)}</value>"
            for name, value in zip(names, row, strict=True)
            if value is not None
        )
        file.write(f"<fact>{values}</fact>\n".encode())
    file.write(b"</facts>\n")
    return []


def _xml_content(value: Value) -> str:
    if isinstance(value, list):
        return "".join(f"<item>{_xml_content(item)}</item>" for item in value)
    return escape(_xml_characters(as_text(value)), {"\r": "&#13;"})


def _xml_characters(text: str) -> str:
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
