import pytest

from extraction.learning.marks import Mark, Marking
from extraction.specs.apply import apply_spec
from extraction.specs.files import dump_spec, load_spec


@pytest.fixture
def click():
    """The marking made by clicking the first element that each XPath finds."""

    def marking(page, *xpaths, excluded=(), **mark):
        def node(xpath):
            return page.node_ids[page.root.xpath(xpath)[0]]

        return Marking(tuple(Mark(node(xpath), **mark) for xpath in xpaths), tuple(map(node, excluded)))

    return marking


@pytest.fixture
def read():
    """Each row's texts by field, from a spec that has been through its file."""

    def rows(learned, page):
        spec = load_spec(dump_spec(learned.spec))
        return [{name: cell.texts for name, cell in row.items()} for row in apply_spec(spec, page)]

    return rows
