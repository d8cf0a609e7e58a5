"""What the scout keeps of a page."""

from collections.abc import Sequence
from typing import Self

import msgspec
import zstandard

from extraction.classes.signature import Signature, signature
from extraction.pages.page import Page
from extraction.reading.cleaning import clean_together
from extraction.reading.keywords import Keyword, keywords
from extraction.reading.summaries import summarize
from extraction.reading.terms import Terms, terms_of
from webapp.pages.models import ProjectPage
from webapp.reading import digesting
from webapp.reading.models import Document, Text
from webapp.scout.models import ScoutPage

SUMMARY_SENTENCES = 2
LONGEST_SUMMARY = 500


class Digest(msgspec.Struct, frozen=True):
    title: str
    summary: str
    keywords: list[Keyword]
    terms: Terms
    signature: Signature = ()  # only finds need one

    @classmethod
    def unpacked(cls, packed: bytes | memoryview | None) -> Self:
        return msgspec.json.decode(zstandard.decompress(packed or b""), type=cls)

    def packed(self) -> bytes:
        return zstandard.compress(msgspec.json.encode(self))

    def fill(self, page: ScoutPage) -> ScoutPage:
        page.title, page.summary, page.signature = self.title or page.title, self.summary, self.signature
        page.packed_digest = self.packed()
        return page


def digests_of(pages: Sequence[Page]) -> list[Digest]:
    return [
        Digest(
            title=(article.title or page.title).replace("\0", "")[:300],
            summary=summarize(article, SUMMARY_SENTENCES).replace("\0", "")[:LONGEST_SUMMARY],
            keywords=keywords(article),
            terms=terms_of(article),
            signature=signature(page),
        )
        for page, article in zip(pages, clean_together(pages), strict=True)
    ]


def digest_of_kept(entry: ProjectPage) -> Digest | None:
    """As the project's reader has it, under the site's own cleaning rules."""
    for unread in Document.objects.filter(page=entry, is_read=False, changes__gt=0):
        digesting.digest(unread)
    if text := Text.objects.filter(document__page=entry).select_related("document").defer("article").first():
        document = text.document
        return Digest(document.title, document.summary, document.keywords, msgspec.convert(text.terms, Terms))
    return None
