from concurrent.futures import ThreadPoolExecutor

import pytest

from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.specs import limits
from extraction.specs.apply import apply_spec, select
from extraction.specs.format import FORMAT, Field, Path, Rows, Spec

PAGE = Page("<h1>a</h1>" + "<p>b</p>" * 3000)
COSTLY = "//*[count(//*[count(//*[count(//*) > 1]) > 1]) > 1]"


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.3)


def test_a_costly_path_is_stopped_while_another_thread_goes_on():
    with ThreadPoolExecutor() as pool:
        costly, fair = (pool.submit(select, Path(it), PAGE.root, PAGE) for it in (COSTLY, "//h1/following::p[1]"))
        assert [found.text for found in fair.result()] == ["b"]
        with pytest.raises(GidError, match="Make it simpler"):
            costly.result()


@pytest.mark.parametrize(
    "spec",
    [
        Spec(FORMAT, (Field("x", (Path("//p/following-sibling::p"),)),)),
        Spec(FORMAT, (Field("x", (Path("//p[//p]"),), in_row=True),), Rows("//p")),
        Spec(FORMAT, (Field("x", (Path("//p", without=("//p[//p]",)),)),)),
        Spec(FORMAT, (Field("x", (Path("."),), in_row=True),), Rows(COSTLY)),
    ],
)
def test_every_path_of_a_spec_is_under_the_limit(spec):
    with pytest.raises(GidError, match="Make it simpler"):
        apply_spec(spec, PAGE)


@pytest.mark.parametrize(
    "xpath",
    [
        "/html/body/div[2]/span",
        "//div[@id='card']//a/@href",
        "/descendant::td[text()[normalize-space()='http://a/..']]/following-sibling::*[1]/self::td",
        "(//ul/li)[not(ancestor::div[@class='advert'])]",
    ],
)
def test_ordinary_paths_need_no_trial(xpath):
    assert limits.is_plain(xpath)


def test_leaving_out_struck_text_needs_no_trial(monkeypatch):
    monkeypatch.delattr("os.fork")
    spec = Spec(FORMAT, (Field("x", (Path("//p", without=("descendant::*[self::del or self::s]",)),)),))
    assert apply_spec(spec, Page("<p><s>7</s> 5</p>"))[0]["x"].texts == ["5"]
