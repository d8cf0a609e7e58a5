import pytest

from extraction.pages.page import Page
from extraction.running.reading import read_visit
from extraction.running.trimming import Trimmer
from extraction.specs.format import Field, Path, Spec

MENU = "<nav><ul>" + "".join(f"<li><a href=/{n}><i>Раздел {n}</i></a></li>" for n in range(60)) + "</ul></nav>"


def pages(menu=MENU):
    return [Page(f"{menu}<div><b>Цена</b><u>{n}</u></div>", f"http://shop.example/{n}", "http") for n in range(3)]


def trimmed(xpaths, given):
    spec = Spec(1, (Field("value", tuple(map(Path, xpaths)), many=True),))
    trimmer = Trimmer(spec)
    light = [trimmer.trimmed(page) for page in given]
    assert [read_visit(spec, "", [it]).texts for it in light] == [read_visit(spec, "", [it]).texts for it in given]
    return light[-1]


def test_a_repeated_menu_is_cut():
    assert "Раздел" not in trimmed(["//b[.='Цена']/following-sibling::u"], pages()).markup


@pytest.mark.parametrize(
    "xpaths",
    [["//i"], ["//body"], ["//u", "//a/@href"], ["//u[//i='Раздел 7']"], ["//s/following::a", "//u"], ["(//*)[185]"]],
)
def test_a_block_that_the_spec_could_notice_stays(xpaths):
    assert "Раздел 7" in trimmed(xpaths, pages()).markup


def test_a_block_that_differs_by_one_letter_stays():
    changed = pages(MENU.replace("Раздел 30", "Раздел 3О"))[2]
    assert trimmed(["//u"], [*pages(), changed]).markup == changed.markup


def test_a_block_with_a_script_stays():
    assert "<script>" in trimmed(["//u"], pages(MENU.replace("</ul>", "<script></script></ul>"))).markup
