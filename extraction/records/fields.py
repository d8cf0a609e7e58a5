"""A list's columns as fields of a spec: the useful ones, named and typed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from extraction.language.words import Language, language_of
from extraction.pages.page import Page
from extraction.pages.text import HEADINGS, visible_text
from extraction.records import naming
from extraction.records.columns import Column, find_columns
from extraction.records.grid import SECTION
from extraction.records.naming import Role
from extraction.records.roles import Filled, is_author, is_same_price, role_of, sort_out_prices
from extraction.records.slots import STRUCK
from extraction.records.steps import names_of, spread
from extraction.specs.apply import find_in_record
from extraction.specs.format import Field, Path
from extraction.specs.rows import Record
from extraction.values.proposing import propose_figure_type, propose_type
from extraction.values.types import Kind, ValueType

ALIGNED_RECORDS = 60
SAMPLED_VALUES = 20
SAMPLED_ROWS = 200
MAX_FIELDS = 30
MAX_IMAGES = 2
ICON_XPATHS = ("descendant::*/@*[name()='alt' or name()='title'][normalize-space()][1]", "descendant::img/@src")


class Columns(NamedTuple):
    fields: tuple[Field, ...]
    link: Path | None


def record_columns(records: Sequence[Record], page: Page) -> Columns:
    sample = spread(records, ALIGNED_RECORDS)
    filled = [found for column in find_columns(sample) if (found := _fill(column, sample, page)).values]
    texts = list(_without_copies(_telling([it for it in filled if it.column.holds == "text"])))
    if len(texts) > MAX_FIELDS:
        texts = sorted(texts, key=lambda it: -len(it.column.slot.records))[:MAX_FIELDS]
    for it in texts:
        figures = _fill(it.column, sample, page, as_figure=True)
        it.type = propose_figure_type(list(it.values.values()), list(figures.values.values()))
        it.role = role_of(it)
    sort_out_prices(texts)
    title = _choose_title(texts, len(sample))
    link = _choose_link([it for it in filled if it.column.holds == "link"], title, len(sample))
    texts = [it for it in texts if link is None or it.values != link.values]
    images = [it for it in filled if it.column.holds == "image" and len(set(it.texts)) > 1]
    chosen = [
        *sorted(_merged(texts), key=lambda it: it is not title),
        *filter(None, [link]),
        *list(_without_copies(images))[:MAX_IMAGES],
    ]
    language = _language(page, sample)
    names = naming.unique(_name(it, language) for it in chosen)
    return Columns(tuple(map(_field, names, chosen)), None if link is None else link.column.path)


def table_columns(records: Sequence[Record], page: Page) -> Columns:
    sample = spread(records, SAMPLED_ROWS)
    language = _language(page, sample)
    headers = list(dict.fromkeys(header for record in sample for header in record.cells))
    fields = [found for header in headers for found in _cell_fields(header, sample, page, language)]
    if link := _table_link(headers, sample[:SAMPLED_VALUES], page):
        fields.append(Field(naming.LINK.name(language), (link,), in_row=True, type=ValueType(Kind.URL)))
    names = naming.unique(found.name for found in fields)
    return Columns(tuple(replace(found, name=name) for found, name in zip(fields, names, strict=True)), link)


def _cell_fields(header: str, sample: Sequence[Record], page: Page, language: Language) -> Iterator[Field]:
    """The cell's text, or else the icon that stands for it; then what is crossed out in it."""
    for path in (Path(".", header, without=(STRUCK,)), *(Path(xpath, header) for xpath in ICON_XPATHS)):
        if any(values := _samples(path, sample, page)):
            found = propose_figure_type(values, _samples(path, sample, page, as_figure=True))
            role = naming.SECTION if header == SECTION else naming.role_by_kind(found.kind)
            name = role.name(language) if header.startswith((SECTION, "#")) else header
            yield Field(name, (path,), in_row=True, type=found)
            break
    if any(values := _samples(struck := Path(STRUCK, header), sample, page)):
        yield Field(f"{header}: {naming.WAS.name(language)}", (struck,), in_row=True, type=propose_type(values))


def _table_link(headers: list[str], sample: Sequence[Record], page: Page) -> Path | None:
    links = [Path("descendant::a[@href][1]/@href", header) for header in headers]
    variety = {link: len({text for texts in _samples(link, sample, page) for text in texts}) for link in links}
    best = max(links, key=variety.__getitem__)
    return best if variety[best] > len(sample) / 2 else None


def _samples(path: Path, records: Sequence[Record], page: Page, *, as_figure: bool = False) -> list[list[str]]:
    return [[it.text for it in find_in_record(path, record, page, as_figure=as_figure)][:1] for record in records]


def _language(page: Page, sample: Sequence[Record]) -> Language:
    if page.root.get("lang", "").lower().startswith("ru"):
        return "ru"
    headers = " ".join(sample[0].cells)
    return language_of(" ".join([page.title, headers, *(record.text[:200] for record in sample[:8])]))


def _fill(column: Column, sample: Sequence[Record], page: Page, *, as_figure: bool = False) -> Filled:
    values = {}
    for number in spread(list(column.slot.records), SAMPLED_VALUES):
        texts = [found.text for found in find_in_record(column.path, sample[number], page, as_figure=as_figure)]
        if texts := [text for text in texts if column.holds != "link" or not text.startswith("javascript:")]:
            values[number] = texts if column.many else texts[:1]
    return Filled(column, values)


def _telling(columns: list[Filled]) -> list[Filled]:
    """In a row of facts that mostly vary, one that does not is a fact too: this page of cars has only sedans."""
    telling = [it for it in columns if _tells_something(it)]
    varied = Counter(it.column.slot.xpath for it in telling if it.column.in_series)
    return [it for it in columns if it in telling or (varied[it.column.slot.xpath] > 1 and _is_plain_fact(it))]


def _is_plain_fact(found: Filled) -> bool:
    element, text = found.column.slot.parts[0].element, found.texts[0]
    return found.column.in_series and text[-1].isalnum() and next(element.iter("a", "button"), None) is None


def _tells_something(found: Filled) -> bool:
    """Labels, separators and «В корзину» are the same in every record; equal prices are still prices."""
    texts, column = found.texts, found.column
    if not any(map(str.isalnum, "".join(texts))) or all(text.endswith(":") for text in texts):
        return False
    if len(set(texts)) > 1 and len({tuple(it) for it in found.values.values()}) > 1:
        return True
    element = column.slot.parts[0].element
    if is_author(element):
        return True
    if element.tag in ("dt", "th", "img", "a"):
        return False
    role = naming.role_by_names(names_of(element))
    return bool(column.label) or any(map(str.isdigit, texts[0])) or role in naming.OFTEN_EQUAL


def _without_copies(columns: list[Filled]) -> Iterator[Filled]:
    """A picture's caption that repeats the title, or a second copy of a value for another screen."""

    def repeats(it: Filled, other: Filled) -> bool:
        both = it.values.keys() & other.values.keys()
        if it.column.slot.tag == "img" and it.column.holds == "text" and other.column.slot.tag != "img":
            return sum(other.values[at][0][:15] in it.values[at][0] for at in both) > len(it.values) / 2
        same_role = (it.column.label, it.column.slot.struck) == (other.column.label, other.column.slot.struck)
        is_same = (it.values == other.values and it.variety > 0.5) or is_same_price(it, other)
        return same_role and is_same and other in kept

    kept: list[Filled] = []
    for it in columns:
        if not any(repeats(it, other) for other in columns if other is not it):
            kept.append(it)
            yield it


def _choose_title(columns: list[Filled], count: int) -> Filled | None:
    def likelihood(it: Filled) -> float:
        element = it.column.slot.parts[0].element
        around = {element.tag, *(above.tag for above, _ in zip(element.iterancestors(), range(3), strict=False))}
        named = naming.role_by_names(it.column.slot.names[:3]) is naming.TITLE
        signs = (
            2 * bool(around & HEADINGS)
            + 1.5 * named
            + 1.5 * ("a" in around)
            - (it.role not in (None, naming.DESCRIPTION))
            - (element.tag == "img")
        )
        return (
            (1 + signs + min(fmean(map(len, it.texts)), 40) / 40)
            * sqrt(it.variety)
            * len(it.column.slot.records)
            / count
        )

    texts = [it for it in columns if it.type.kind is Kind.TEXT and not it.column.label and not it.column.many]
    title = max(texts, key=likelihood, default=None)
    if title is None or likelihood(title) < 1:
        return None
    title.role = naming.TITLE
    return title


def _choose_link(links: list[Filled], title: Filled | None, count: int) -> Filled | None:
    def likelihood(it: Filled) -> float:
        anchor = it.column.slot.parts[0].element
        is_title = title is not None and title.texts[0][:20] in visible_text(anchor)
        addresses = {texts[0].partition("#")[0] for texts in it.values.values()}
        return (len(addresses) > 1) * (1 + is_title / 2) * it.variety * len(it.column.slot.records) / count

    link = max(links, key=likelihood, default=None)
    return link if link is not None and likelihood(link) > 0.5 else None


def _merged(columns: list[Filled]) -> Iterator[Filled]:
    """A plain price and a sale price are written differently, but no card has both: they are one column."""
    leaders: dict[tuple[Role | None, str], tuple[Filled, set[int]]] = {}
    for it in columns:
        key = (None, it.column.label) if it.column.label else (it.role, "")
        leader, taken = leaders.setdefault(key, (it, set()))
        if leader is not it and key != (None, "") and taken.isdisjoint(it.values) and _fit(leader, it):
            leader.column.fallbacks += [it.column.path, *it.column.fallbacks]
        else:
            yield it
        if leader is it or it.column.path in leader.column.fallbacks:
            taken.update(it.column.slot.records)


def _fit(leader: Filled, other: Filled) -> bool:
    return leader.column.many == other.column.many and (
        leader.type.kind is other.type.kind or leader.role is naming.PRICE
    )


def _name(found: Filled, language: Language) -> str:
    column = found.column
    if column.holds != "text" and not column.label:
        return (naming.LINK if column.holds == "link" else naming.IMAGE).name(language)
    if column.label:
        return column.label.lstrip("@#").rstrip(": ")
    if found.role:
        return found.role.name(language)
    plain = naming.plain_name(names_of(column.slot.parts[0].element))
    if plain not in ("", naming.TITLE.english):
        return plain
    name = naming.role_by_kind(found.type.kind).name(language)
    return f"{name}, {found.type.unit}" if found.type.kind is Kind.QUANTITY and language == "ru" else name


def _field(name: str, found: Filled) -> Field:
    column = found.column
    kind = {"text": found.type, "link": ValueType(Kind.URL), "image": ValueType(Kind.IMAGE)}[column.holds]
    return Field(name, (column.path, *column.fallbacks), in_row=True, many=column.many, type=kind)
