"""On the site a spec has one or two levels: its class's own pages, and the item pages behind their list."""

from collections.abc import Callable

from msgspec.structs import replace

from extraction.specs.format import Field, Spec


def levels(spec: Spec) -> list[Spec]:
    return [spec, *(levels(spec.item.spec) if spec.item else ())]


def with_level(spec: Spec, depth: int, level: Spec) -> Spec:
    if depth and spec.item:
        return replace(spec, item=replace(spec.item, spec=with_level(spec.item.spec, depth - 1, level)))
    return level


def with_each_field(spec: Spec, change: Callable[[Field], Field]) -> Spec:
    item = spec.item and replace(spec.item, spec=with_each_field(spec.item.spec, change))
    return replace(spec, fields=tuple(map(change, spec.fields)), item=item)
