"""More pages of a class: found by crawling for them, or by their names."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from extraction.classes.addresses import LIKELY, Addresses
from extraction.classes.frontier import Frontier, Lead
from extraction.classes.links import Link, is_plain_page, site_links
from extraction.classes.names import Matches, match_names
from extraction.classes.signature import same_class, signature
from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher
from extraction.fetching.search import Engine, clean_url, page_key, search
from extraction.fetching.search.merging import MAX_HITS, MAX_QUERY
from extraction.fetching.sitemaps import sitemap_urls
from extraction.messages import GidError, Message, say
from extraction.pages.page import Page, site_of
from extraction.pages.text import visible_text

PATIENCE = 25  # fetches in a row that bring no member
REFUSALS = 3  # in a row, after which the site is left alone
MAX_QUERIES = 5
MAX_INDEX_PAGES = 15
INDEX_WORDS = re.compile(r"\b(?:все|список|каталог|указатель|алфавит\w*|карта сайта|all|list|index|directory)\b", re.I)


class Growth:
    """Iterate over it for the new members. When that ends, `stop` says why."""

    def __init__(
        self,
        fetcher: Fetcher,
        members: Sequence[Page],
        known: Iterable[str],
        limit: int,
        browser: bool,
        engines: Mapping[str, Engine] | None = None,
        terms: Sequence[str] = (),
        seeds: Sequence[Page] = (),
    ) -> None:
        """`known` addresses are not fetched. `terms` are words for `site:` queries; `seeds` only lend their links."""
        self.found = self.fetched = 0
        self.stop: Message | None = None
        self._fetcher, self._limit, self._browser = fetcher, limit, browser
        self._engines, self._terms = engines or {}, terms
        # New pages are compared with the given members only, so that the class cannot drift.
        self._signatures = set(map(signature, members))
        self._texts = set(map(_text_hash, members))
        self._urls = _addresses_of(members)
        self._sites = {site_of(url): url for url in self._urls}
        self._had = set(map(page_key, [*known, *self._urls]))
        self._seen = self._had | {page_key(seed.url) for seed in seeds}
        self._frontier = Frontier(self._urls)
        self._misses = self._refusals = 0
        self._add(link.url for page in (*seeds, *members) for link in site_links(page))
        self._add(urljoin(url, "/") for url in self._sites.values())

    async def __aiter__(self) -> AsyncIterator[Page]:
        listings = self._listings()
        while self.stop is None:
            if self.found >= self._limit:
                self.stop = say("The limit is reached: %(limit)s. Raise it to find more pages.", limit=self._limit)
            elif not self._frontier.is_promising and (listed := await anext(listings, None)) is not None:
                self._add(listed)
            elif self._misses >= PATIENCE:
                self.stop = say("Further links lead to other kinds of pages. Paste addresses if some are missing.")
            elif lead := self._frontier.take():
                for page in await self._follow(lead):
                    yield page
            else:
                self.stop = say("The site shows no more pages like these. Paste addresses if some are missing.")

    async def _listings(self) -> AsyncIterator[list[str]]:
        """Addresses from elsewhere, for when the links run out."""
        for site, url in self._sites.items():
            async for urls in sitemap_urls(self._fetcher, url, re.findall("[a-z]{4,}", urlsplit(url).path)):
                yield urls
            for term in [term for term in self._terms if term.strip()][:MAX_QUERIES] if self._engines else ():
                results = await search(self._fetcher, term[:MAX_QUERY], self._engines, site, MAX_HITS)
                yield [hit.url for hit in results.hits]

    async def _follow(self, lead: Lead) -> list[Page]:
        at_once = self._fetcher.settings.concurrency if lead.members else 1
        urls = [lead.urls.popleft() for _ in range(min(at_once, len(lead.urls), self._limit - self.found))]
        members = []
        for page in await asyncio.gather(*(self._fetch(url, lead) for url in urls)):
            member = page is not None and self._admit(page)
            new_links = page is not None and self._add(link.url for link in site_links(page))
            lead.record(member=member, new_links=new_links)
            self._misses = 0 if member else self._misses + 1
            if page and member:
                members.append(page)
        self.found += len(members)
        self._frontier.put_back(lead)
        return members

    async def _fetch(self, url: str, lead: Lead) -> Page | None:
        self.fetched += 1
        try:
            page = await self._fetcher.page(url, browser=self._browser)
        except FetchError as error:
            # A closed corner of the site, such as its users' profiles, says nothing about the class.
            if (error.state == "blocked" or error.retryable) and (lead.members or lead.likeness >= LIKELY):
                self._refusals += 1
            if self._refusals >= REFUSALS:
                self.stop = error.message
            return None
        self._refusals = 0
        return page

    def _admit(self, page: Page) -> bool:
        """Whether it is of the class and new: a redirect or a second address can lead to a page already had."""
        key, text, found = page_key(page.url), _text_hash(page), signature(page)
        if key in self._had or text in self._texts or not any(same_class(found, known) for known in self._signatures):
            return False
        self._had.add(key)
        self._seen.add(key)
        self._texts.add(text)
        return True

    def _add(self, urls: Iterable[str]) -> bool:
        new = []
        for url in map(clean_url, urls):
            if site_of(url) in self._sites and is_plain_page(url) and (key := page_key(url)) not in self._seen:
                self._seen.add(key)
                new.append(url)
        return self._frontier.add(new)


async def find_named(fetcher: Fetcher, members: Sequence[Page], names: Sequence[str], browser: bool) -> Matches:
    """Matches the names to links shaped like the members' addresses: on the members, the front page and indexes."""
    urls = _addresses_of(members)
    addresses = Addresses(urls)
    links = [Link(_heading(page), clean_url(page.url)) for page in members if page.url]
    seen = set(map(page_key, urls))
    # The front page and the indexes are read even when nothing is missing: they may hold a second town of one name.
    indexes, others = [urljoin(url, "/") for url in urls], [urljoin(url.rstrip("/"), ".") for url in urls]

    def read(page: Page) -> None:
        for link in site_links(page):
            link = link._replace(url=clean_url(link.url))
            if addresses.shape(link.url).likeness >= LIKELY:
                links.append(link)
            else:
                others.append(link.url)
            if INDEX_WORDS.search(link.text):
                indexes.append(link.url)

    for member in members:
        read(member)
    for _ in range(MAX_INDEX_PAGES):
        wanted = indexes + others if match_names(names, links).missing else indexes
        url = next((url for url in wanted if page_key(url) not in seen), None)
        if url is None:
            break
        seen.add(page_key(url))
        with suppress(FetchError):  # its names are then listed as missing
            read(await fetcher.page(url, browser=browser))
    return match_names(names, links)


def _addresses_of(members: Sequence[Page]) -> list[str]:
    urls = [url for page in members if (url := clean_url(page.url))]
    if not urls:
        raise GidError(say("These pages have no web address to start from. Add one page of the site by its address."))
    return urls


def _heading(page: Page) -> str:
    heading = page.root.find(".//h1")
    return page.title if heading is None else visible_text(heading)


def _text_hash(page: Page) -> int:
    return hash(visible_text(page.root))
