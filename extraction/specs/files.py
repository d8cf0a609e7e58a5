"""A spec as a file, and the checks on one that comes from outside."""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec
from lxml import etree

from extraction.messages import GidError, say
from extraction.pages.saved import decoded
from extraction.specs.format import FORMAT, Path, Spec
from extraction.specs.paths import evaluate
from extraction.specs.syntax import unknown_name

MAX_SPEC_BYTES = 2 * 2**20
MAX_FIELDS = 500
MAX_PATHS = 20  # of one field
MAX_STEPS = 50
MAX_ITEM_DEPTH = 3
MAX_XPATH_CHARACTERS = 4000


class _Header(msgspec.Struct):
    format: int


def dump_spec(spec: Spec) -> bytes:
    return msgspec.json.format(msgspec.json.encode(spec), indent=2) + b"\n"


def load_spec(data: bytes) -> Spec:
    if len(data) > MAX_SPEC_BYTES:
        raise GidError(say("The spec is larger than %(limit)s MB.", limit=MAX_SPEC_BYTES // 2**20))
    text = decoded(data)
    if not text.strip():
        raise GidError(say("The file is empty."))
    try:
        # The format comes first: a newer spec has keys that would otherwise be reported as mistakes.
        _check_format(msgspec.json.decode(text, type=_Header).format)
        spec = msgspec.json.decode(text, type=Spec)
    except msgspec.DecodeError as error:
        raise GidError(say("This is not a valid spec: %(reason)s.", reason=_with_line(str(error), text))) from error
    except RecursionError as error:
        raise GidError(say("This is not a valid spec: it is nested too deeply.")) from error
    check_spec(spec)
    return spec


def check_spec(spec: Spec, depth: int = 0) -> None:
    if depth > MAX_ITEM_DEPTH:
        raise GidError(say("Item pages may be nested at most %(limit)s deep.", limit=MAX_ITEM_DEPTH))
    if len(spec.fields) > MAX_FIELDS:
        raise GidError(say("A spec may have at most %(limit)s fields.", limit=MAX_FIELDS))
    if len(spec.steps) > MAX_STEPS:
        raise GidError(say("A spec may have at most %(limit)s steps.", limit=MAX_STEPS))
    if (spec.rows and spec.rows.span < 1) or (spec.paging and spec.paging.max_pages < 1):
        raise GidError(say("In a spec, span and max_pages must be 1 or more."))
    _check_format(spec.format)
    _check_fields(spec)
    for xpath in _xpaths(spec):
        check_xpath(xpath)
    if spec.item:
        check_spec(spec.item.spec, depth + 1)


def check_xpath(xpath: str) -> None:
    if not xpath.strip():
        raise GidError(say("The XPath is empty."))
    if len(xpath) > MAX_XPATH_CHARACTERS:
        raise GidError(say("The XPath is longer than %(limit)s characters.", limit=MAX_XPATH_CHARACTERS))
    if name := unknown_name(xpath):
        raise GidError(say("The XPath uses %(name)s, which is not a part of plain XPath 1.0.", name=name))
    evaluate(xpath, etree.Element("html"))


def _with_line(reason: str, text: str) -> str:
    """An editor shows lines, not bytes."""
    return re.sub(r"\(byte (\d+)\)", lambda at: f"(line {len(text.encode()[: int(at[1]) + 1].splitlines())})", reason)


def _check_format(number: int) -> None:
    if number > FORMAT:
        raise GidError(say("The spec has the newer format %(number)s. Update Gid to open it.", number=number))
    if number < 1:
        raise GidError(say("There is no spec format %(number)s.", number=number))


def _check_fields(spec: Spec) -> None:
    names = Counter(field.name for field in spec.fields)
    for field in spec.fields:
        if not field.name.strip():
            raise GidError(say("A field of the spec has no name."))
        if names[field.name] > 1:
            raise GidError(say("Two fields are named “%(name)s”. Rename one.", name=field.name))
        if len(field.paths) > MAX_PATHS:
            raise GidError(say("The field “%(name)s” has over %(limit)s paths.", name=field.name, limit=MAX_PATHS))
        if field.in_row and not spec.rows:
            raise GidError(say("The field “%(name)s” is in a row, but the spec has no rows.", name=field.name))
        if not field.in_row and any(path.column for path in field.paths):
            raise GidError(say("The field “%(name)s” names a column, so it needs in_row.", name=field.name))


def _xpaths(spec: Spec) -> Iterator[str]:
    paths: list[Path] = [path for field in spec.fields for path in field.paths]
    for path in paths + ([spec.item.link] if spec.item else []):
        yield from (path.xpath, *path.without)
    if spec.rows:
        yield spec.rows.xpath
    yield from (part.xpath for part in (spec.paging, *spec.steps) if part and part.xpath)
