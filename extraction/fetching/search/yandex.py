"""Yandex Search API v2."""

import msgspec
from lxml import etree

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search.engine import Engine, Hit, Query
from extraction.fetching.search.replies import read_reply, too_often, unreadable
from extraction.messages import GidError, say
from extraction.pages.tree import Element

ADDRESS = "https://searchapi.api.cloud.yandex.net/v2/web/search"
NOTHING_FOUND = "15"
ACCOUNT_ERRORS = frozenset({"31", "33", "42", "44", "48"})
QUOTA_ERRORS = frozenset({"32", "55"})


class _Reply(msgspec.Struct, rename="camel"):
    raw_data: bytes  # XML, which JSON carries as base64


async def ask(fetcher: Fetcher, engine: Engine, query: Query) -> list[Hit]:
    body = {
        "query": {"searchType": "SEARCH_TYPE_RU", "queryText": query.with_site, "page": 0},
        "groupSpec": {"groupMode": "GROUP_MODE_FLAT", "groupsOnPage": query.limit, "docsInGroup": 1},
        "maxPassages": 2,
        "folderId": engine.folder,
        "responseFormat": "FORMAT_XML",
    }
    headers = {"Authorization": f"Api-Key {engine.key}", "Content-Type": "application/json"}
    response = await fetcher.request(
        engine.address or ADDRESS, "POST", headers, msgspec.json.encode(body), follow_redirects=False, robots=False
    )
    if response.status in (401, 403):
        raise _refused()
    try:
        root = etree.fromstring(read_reply(response, _Reply).raw_data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise unreadable() from error
    fault = root.find("response/error")
    if fault is not None and fault.get("code") != NOTHING_FOUND:
        raise _error(fault)
    return [
        Hit(_text(doc, "url"), _text(doc, "title"), _text(doc, "passages/passage") or _text(doc, "headline"))
        for doc in root.iterfind("response/results/grouping/group/doc")
    ]


def _text(element: Element, path: str) -> str:
    return " ".join("".join(found.itertext()) for found in element.iterfind(path))


def _error(fault: Element) -> GidError:
    code = fault.get("code", "")
    if code in ACCOUNT_ERRORS:
        return _refused()
    if code in QUOTA_ERRORS:
        return too_often()
    return GidError(
        say("Yandex gave error %(code)s: %(reason)s. Try other words.", code=code, reason=_text(fault, "."))
    )


def _refused() -> GidError:
    return GidError(say("Yandex refused the key. Check it, its folder id and the role search-api.webSearch.user."))
