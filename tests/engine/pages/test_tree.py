import pytest

from extraction.pages.page import Page
from extraction.pages.text import visible_text


@pytest.mark.parametrize("via", ["file", "http"])
@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ("<title>Чайник</title><main><b>990 ₽</b></main>", "/html/body/main/b"),
        ("<table><tr><td>990 ₽</td></tr></table>", "/html/body/table/tbody/tr/td"),
        ("<html><body></body></html><p>990 ₽</p>", "/html/body/p"),
    ],
)
def test_a_value_is_where_a_browser_would_put_it(markup, path, via):
    assert [visible_text(it) for it in Page(markup, via=via).root.xpath(path)] == ["990 ₽"]
