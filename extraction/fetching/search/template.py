"""Any search page, given as an address with {query} and an XPath for its links."""

import re
from urllib.parse import quote_plus

from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search.engine import Engine, Hit, Query
from extraction.messages import GidError, say
from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.specs.apply import select
from extraction.specs.format import Path
from extraction.specs.paths import Found

_SLOT = re.compile(r"\{query(?::([\w-]+))?\}")  # {query:cp1251} for a site that wants another encoding


async def ask(fetcher: Fetcher, engine: Engine, query: Query) -> list[Hit]:
    if not (_SLOT.search(engine.address) and engine.xpath):
        raise GidError(say("Give the search page's address with {query} in it, and an XPath for its links."))
    try:
        url = _SLOT.sub(
            lambda slot: quote_plus(query.words, encoding=slot[1], errors="xmlcharrefreplace"), engine.address
        )
    except LookupError as error:
        raise GidError(say("The address names an unknown encoding. Write {query} or {query:cp1251}.")) from error
    page = await fetcher.page(url, browser=False)
    return [hit for found in select(Path(engine.xpath), page.root, page) if (hit := _hit(found, page))]


def _hit(found: Found, page: Page) -> Hit | None:
    """The XPath may give a link, its address, something inside it, or the block that holds it."""
    element = found.element
    links = [*element.iter("a"), *element.iterancestors("a")]
    link = next((link for link in links if link.get("href")), None)
    if link is None:
        return None
    snippet = visible_text(element, without={link}) if link in element.iterdescendants() else ""
    return Hit(page.absolute(link.get("href", "")), visible_text(link), snippet)
