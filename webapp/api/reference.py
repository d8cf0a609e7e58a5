"""The API's schema as a page of the site, in the reader's language."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Node = dict[str, Any]  # a part of the OpenAPI document

SECTIONS = {
    "projects": gettext_lazy("Projects"),
    "pages": gettext_lazy("Pages"),
    "parameters": gettext_lazy("Parameters"),
    "specs": gettext_lazy("Specs"),
    "runs": gettext_lazy("Runs"),
    "schedules": gettext_lazy("Schedule"),
    "facts": gettext_lazy("Facts"),
}
JSON, FILES = "application/json", "multipart/form-data"


class Key(NamedTuple):
    name: str
    kind: str
    is_required: bool
    default: str
    description: list[str]  # prose and code in turn


class Operation(NamedTuple):
    method: str
    path: str
    title: list[str]
    description: list[str]
    query: list[Key]
    body: list[Key]
    status: int
    answer: list[Key]
    example: str


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **_: Any) -> HttpResponse:
        schema, sections = api.get_openapi_schema(), defaultdict(list)
        for path, operations in schema["paths"].items():
            for method, operation in operations.items():
                inlined = _inlined(operation, schema["components"]["schemas"])
                sections[SECTIONS[operation["tags"][0]]].append(_operation(method.upper(), path, inlined))
        return render(request, "api/reference.html", {"sections": sections.items()})


def _inlined(node: Any, named: Node) -> Any:
    match node:
        case {"$ref": str(place), **rest}:
            return _inlined(named[place.rpartition("/")[2]], named) | rest
        case dict():
            return {key: _inlined(value, named) for key, value in node.items()}
        case list():
            return [_inlined(value, named) for value in node]
    return node


def _operation(method: str, path: str, operation: Node) -> Operation:
    title, _, description = gettext(operation["description"]).partition(". ")
    status, response = next(iter(operation["responses"].items()))
    bodies = operation.get("requestBody", {}).get("content", {})
    return Operation(
        method,
        path,
        title.removesuffix(".").split("`"),
        description.split("`") if description else [],
        [_key(it["name"], it["schema"], it["required"]) for it in operation["parameters"] if it["in"] == "query"],
        [key for body in bodies.values() for key in _keys(body["schema"])],
        status,
        list(_keys(response.get("content", {}).get(JSON, {}).get("schema", {}))),
        _example(method, path, bodies),
    )


def _keys(shape: Node, prefix: str = "") -> Iterator[Key]:
    for name, inner in shape.get("properties", {}).items():
        if "properties" in inner:
            yield from _keys(inner, f"{prefix}{name}.")
        elif "properties" in inner.get("items", {}):
            yield from _keys(inner["items"], f"{prefix}{name}[].")
        else:
            yield _key(prefix + name, inner, name in shape.get("required", ()))


def _key(name: str, shape: Node, is_required: bool) -> Key:
    default = json.dumps(shape["default"]) if shape.get("default") not in (None, "", []) else ""
    description = gettext(shape["description"]).split("`") if "description" in shape else []
    return Key(name, _kind(shape), is_required, default, description)


def _kind(shape: Node) -> str:
    match shape:
        case {"anyOf": choices} | {"allOf": choices}:
            return " | ".join(map(_kind, choices))
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"const": value}:
            return json.dumps(value)
        case {"items": items}:
            return f"{_kind(items)}[]"
    return str(shape.get("format") or shape["type"])


def _example(method: str, path: str, bodies: Node) -> str:
    call = f'curl -H "Authorization: Bearer $TOKEN" {"" if method == "GET" else f"-X {method} "}'
    call += settings.PUBLIC_URL + path
    if FILES in bodies:
        return f"{call} \\\n  -F files=@page.html"
    if JSON in bodies:
        body = bodies[JSON].get("example") or bodies[JSON]["schema"]["examples"][0]
        return f"{call} \\\n  -H 'Content-Type: {JSON}' -d '{json.dumps(body)}'"
    return call
