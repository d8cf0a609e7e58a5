"""A page as an article: its content, without menus, adverts and the rest of the site's template."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from extraction.pages.page import Page
from extraction.pages.text import visible_text
from extraction.pages.tree import Element
from extraction.reading.article import Article, Block, Link
from extraction.reading.content import judge_lines
from extraction.reading.layout import Layout, Line, lay_out
from extraction.reading.rules import SiteRules, ruled_lines
from extraction.reading.template import repeated_lines

# A longer line that comes again in other markup is a copy for another size of screen; a shorter one is a label.
LONGEST_REPEATABLE = 40


def clean(page: Page, rules: SiteRules | None = None) -> Article:
    return _article(lay_out(page), rules or SiteRules())


def clean_together(pages: Sequence[Page]) -> list[Article]:
    """In the order given. Pages of one site reveal its template to each other."""
    by_site: dict[str, list[Page]] = defaultdict(list)
    for page in pages:
        by_site[page.site].append(page)
    articles: dict[Page, Article] = {}
    for site_pages in by_site.values():
        layouts = [lay_out(page) for page in site_pages]
        rules = SiteRules(repeated=repeated_lines(layouts))
        articles |= {layout.page: _article(layout, rules) for layout in layouts}
    return [articles[page] for page in pages]


def whole(page: Page) -> Article:
    """All of the page's text, with nothing taken for junk."""
    layout = lay_out(page)
    return _assembled(layout, layout.lines)


def _article(layout: Layout, rules: SiteRules) -> Article:
    if layout.is_plain_text:
        return _assembled(layout, layout.lines)
    content, margins = [], []
    verdicts = judge_lines(layout, rules.repeated)
    for line, block, verdict in zip(layout.lines, ruled_lines(layout, rules), verdicts, strict=True):
        if block.kind == "content" if block else verdict == "content":
            content.append(line)
        elif verdict == "margin" and not block:
            margins.append(line.text)
    return replace(_assembled(layout, without_copies(content)), margins="\n".join(margins))


def without_copies(lines: Iterable[Line]) -> list[Line]:
    kinds: dict[str, str] = {}
    return [it for it in lines if len(it.text) <= LONGEST_REPEATABLE or kinds.setdefault(it.text, it.kind) == it.kind]


def _assembled(layout: Layout, lines: list[Line]) -> Article:
    said = layout.metadata
    blocks = tuple(_block(line, layout.page) for line in lines)
    return Article(said.title, blocks, said.description, said.image, said.published)


def _block(line: Line, page: Page) -> Block:
    links = (Link(_part(line, link), page.absolute(link.get("href", ""))) for link in line.links)
    return Block(
        line.text,
        line.tag,
        emphasis=tuple(filter(None, (_part(line, element) for element in line.emphasis))),
        links=tuple(link for link in links if link.text and link.url.startswith(("http://", "https://"))),
    )


def _part(line: Line, element: Element) -> str:
    """The element's text within the line: all of it, if the element wraps the line and perhaps others too."""
    if line.box.element is element or element in line.box.element.iterancestors():
        return line.text
    text = visible_text(element)
    return text if text in line.text else ""
