"""Texts into the index, and a query into hits with their snippets."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from extraction.language.stopwords import STOP_WORDS
from extraction.language.words import lemma
from extraction.reading.article import Article
from webapp.reading.models import Document
from webapp.search import engines
from webapp.search.models import Entry

MOST_CHARACTERS = 200_000  # of one text; PostgreSQL's vector of them must stay under a megabyte
MOST_QUERY_WORDS = 12
MOST_HITS = 200
SNIPPET_WORDS, WORDS_BEFORE = 36, 8
PLACES_TRIED = 50

_WORD = re.compile(r"[^\W_]+(?:[\u0301\u0306\u0308]+[^\W_]*)*")
_NO_LETTER = re.compile(r"[\W_]")


class Piece(NamedTuple):
    text: str
    is_match: bool = False


@dataclass
class Hit:
    document: Document
    title: list[Piece]
    snippet: list[Piece]


def entry_for(document: Document, article: Article) -> Entry:
    title, body = (" ".join(_lemmas(text)) for text in (document.title, _body(document, article)))
    return Entry(pk=document.pk, document=document, project_id=document.project_id, title=title, body=body)


def query_lemmas(query: str) -> list[str]:
    """Little words count only in a query that has no others."""
    found = list(dict.fromkeys(_lemmas(query[:1000])))
    return ([it for it in found if it not in STOP_WORDS] or found)[:MOST_QUERY_WORDS]


def find(lemmas: Sequence[str], project_ids: Sequence[int]) -> list[int]:
    """The ids of the best documents. Those with every word in the title come first."""
    if not (lemmas and project_ids):
        return []
    found = engines.matches(lemmas, project_ids, MOST_HITS, in_title=True)
    if len(found) < MOST_HITS:
        found += engines.matches(lemmas, project_ids, MOST_HITS, in_title=False)
    return list(dict.fromkeys(found))[:MOST_HITS]


def hits(ids: Sequence[int], lemmas: Collection[str]) -> list[Hit]:
    documents = Document.objects.select_related("project", "text", "entry").defer("text__terms").in_bulk(ids)
    return [
        Hit(
            document,
            _marked(document.title, document.entry.title.split(), lemmas, 0),
            _snippet(_body(document, document.text.article), document.entry.body.split(), lemmas),
        )
        for pk in ids
        if (document := documents.get(pk))
    ]


def _body(document: Document, article: Article) -> str:
    return "\n".join(block.text for block in article.blocks if block.text != document.title)[:MOST_CHARACTERS]


def _lemmas(text: str) -> list[str]:
    """Exactly one for each word, so that a snippet finds its words by their places, with no dictionary."""
    return [_NO_LETTER.sub("", lemma(word))[:100] or "0" for word in _WORD.findall(text)]


def _snippet(text: str, stored: list[str], wanted: Collection[str]) -> list[Piece]:
    def variety(start: int) -> int:
        return len(set(stored[start : start + SNIPPET_WORDS]).intersection(wanted))

    places = islice((place for place, it in enumerate(stored) if it in wanted), PLACES_TRIED)
    return _marked(text, stored, wanted, max((max(it - WORDS_BEFORE, 0) for it in places), key=variety, default=0))


def _marked(text: str, stored: list[str], wanted: Collection[str], start: int) -> list[Piece]:
    end = start + SNIPPET_WORDS
    words = list(islice(zip(_WORD.finditer(text), stored, strict=False), start, end))
    pieces, done = ([Piece("…")], words[0][0].start()) if start and words else ([], 0)
    for word, found in words:
        if found in wanted:
            pieces += [Piece(text[done : word.start()]), Piece(word[0], is_match=True)]
            done = word.end()
    return [
        *pieces,
        Piece(f"{text[done : words[-1][0].end()]}…" if words and end < len(stored) else text[done:][:2000]),
    ]
