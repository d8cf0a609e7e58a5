"""Pasted names, such as thirty towns, matched by lemma to a site's own links."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from extraction.classes.links import Link
from extraction.language.words import lemma, parses, words

Word = frozenset[str]  # every dictionary form that it may have: alone, «Туле» and «Орле» are easily misread

FRAME_SHARE = 0.2  # a word in so many of the links («Погода в …») names none of them
PREPOSITIONS = frozenset({"в", "во", "на", "г", "in", "at", "the"})
_QUALIFIER = re.compile(r"[,(|:]|\s[—–-]\s")
_READING = re.compile(r"[+−-]?\d[\d\s.,]*[°%₽$€]\w?")  # a value shown in the link, as in «Тула −3°»
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]\s|[-–—•*]\s)")


@dataclass
class Matches:
    matched: dict[str, Link] = field(default_factory=dict)
    ambiguous: dict[str, list[Link]] = field(default_factory=dict)  # one link here is a near match, to be confirmed
    missing: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Target:
    link: Link
    head: list[Word]  # without the qualifier
    name: list[Word]  # without the frame as well
    forms: frozenset[str]  # of all its words


def match_names(names: Iterable[str], links: Iterable[Link]) -> Matches:
    by_form: defaultdict[str, list[_Target]] = defaultdict(list)
    for target in _targets(list(dict.fromkeys(links))):
        for form in _all_forms(target.head):
            by_form[form].append(target)
    matches = Matches()
    for name in dict.fromkeys(filter(None, map(str.strip, names))):
        bare = _LIST_MARK.sub("", name)
        whole, head = _words(bare), _words(_head(bare))
        touched = [target for form in sorted(_all_forms(head)) for target in by_form.get(form, ())]
        holding = [target for target in touched if _covers(target.forms, whole)]
        exact = _distinct(target for target in holding if _covers(_all_forms(whole), target.name))
        if len(exact) == 1:
            matches.matched[name] = exact[0]
        elif near := exact or _distinct(holding or (target for target in touched if _covers(target.forms, head))):
            matches.ambiguous[name] = near
        else:
            matches.missing.append(name)
    return matches


def _targets(links: list[Link]) -> list[_Target]:
    heads = [_words(_head(link.text)) for link in links]
    urls_with = Counter(
        word for word, _ in {(word, link.url) for link, head in zip(links, heads, strict=True) for word in head}
    )
    often = max(3, FRAME_SHARE * len({link.url for link in links}))
    targets = []
    for link, head in zip(links, heads, strict=True):
        name = [word for word in head if urls_with[word] < often] or head
        targets.append(_Target(link, head, name, _all_forms(_words(f"{link.text} {link.note}"))))
    return targets


def _head(text: str) -> str:
    """«Железногорск» of «Железногорск (Курская область)»."""
    return _QUALIFIER.split(_READING.sub("", text), maxsplit=1)[0]


def _words(text: str) -> list[Word]:
    return [_forms(word) for word in words(text.replace("-", " ")) if word not in PREPOSITIONS]


@lru_cache(maxsize=50_000)
def _forms(word: str) -> Word:
    word = word.replace("ё", "е")
    return frozenset({word, lemma(word), *(str(it.normal_form).replace("ё", "е") for it in parses(word))})


def _all_forms(found: Iterable[Word]) -> frozenset[str]:
    return frozenset(form for word in found for form in word)


def _covers(forms: frozenset[str], needed: Iterable[Word]) -> bool:
    return all(word & forms for word in needed)


def _distinct(targets: Iterable[_Target]) -> list[Link]:
    """One link for each address: the one that says most."""
    links: dict[str, Link] = {}
    for link in (target.link for target in targets):
        links[link.url] = max(links.get(link.url, link), link, key=lambda it: len(it.text + it.note))
    return list(links.values())
