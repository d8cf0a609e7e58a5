import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from playwright.sync_api import sync_playwright
from selectolax.lexbor import LexborHTMLParser

from extraction.pages.inert import MARK_ID, inert_css, inert_html
from extraction.pages.page import Page
from tests.serving import Site
from webapp.launch.browser import find_chromium

# SITE is the page's own site, which must never hear from the viewer.
ACTIVE = [
    "<script>document.title='ran';fetch('SITE/a')</script><script src='SITE/b'></script>",
    "<img src='SITE/a' srcset='SITE/b 2x' onerror=\"document.title='ran'\"><image src='SITE/c'>",
    "<picture><source srcset='SITE/a'><img></picture><input type=image src='SITE/b'>",
    "<iframe src='SITE/a' srcdoc='<img src=SITE/b>'></iframe><object data='SITE/c'></object><embed src='SITE/d'>",
    "<video poster='SITE/a' src='SITE/b' autoplay><track src='SITE/c' default></video><audio src='SITE/d'></audio>",
    "<meta http-equiv=refresh content='0;url=SITE/a'><base href='SITE/'>",
    "<link rel=preconnect href='SITE'><link rel=prefetch href='SITE/a'><link rel='stylesheet icon' href='SITE/b'>",
    "<link rel=preload as=image imagesrcset='SITE/a'><table background='SITE/b'><tr><td>x</table>",
    "<a href='SITE/a' ping='SITE/b'>a</a><a href=\" javascript:document.title='ran'\">b</a>",
    "<form action='SITE/a'><button formaction='SITE/b' formmethod=post>c</button></form>",
    "<style>@import 'SITE/a';@import/**/url(SITE/b);@\\69mport 'SITE/c';p{background:U\\52L(SITE/d)}</style><p>x",
    "<style>@import 'data:image/png,p{background:url(SITE/a)}';@font-face{font-family:f;src:url('SITE/b')}</style>",
    "<p style=\"font-family:f;--a:'SITE/a';background:image-set(var(--a) 1x)\">x</p>",
    "<p style=\"background:-webkit-image-set('SITE/a' 1x);cursor:url( SITE/b ),auto\">x</p>",
    "<svg><image href='SITE/a'/><use xlink:href='SITE/b#c'/><rect width=9 height=9 mask='url(SITE/c#d)'/></svg>",
    "<svg><image><set attributeName=href to='SITE/a'/></image><filter><feImage href='SITE/b'/></filter></svg>",
    "<svg><style>p{background:&amp;#117;rl(SITE/a)}p{mask:&#117;rl(SITE/b)}</style></svg><p>x",
    "<svg><style><img src='SITE/a'></style></svg><math><style><img src='SITE/b'></style></math>",
    "<noscript><p title='</noscript><img src=SITE/a>'></noscript><xmp><img src=SITE/b></xmp>",
    "<form><math><mtext></form><form><mglyph><style></math><img src=SITE/a></style>",
    "<svg><title><style></title><img src=SITE/a></style></svg><textarea><img src=SITE/b></textarea>",
    "<div><template shadowrootmode=open><img src='SITE/a'></template></div>",
]
SCRAPS = [
    *("<svg>", "</svg>", "<math>", "<mtext>", "<style>", "</style>", "<select>", "<table>", "<title>", "</title>"),
    *("<textarea>", "<foreignObject>", "<noscript>", "<!--", "-->", "<![CDATA[", "<p title='", "'", '"', "\\", "/*"),
]


def nothing_stored(_):
    return None


def shown(markup, assets=None, **options):
    page = Page(markup, "https://site.example/a/page", via="browser")
    return LexborHTMLParser(inert_html(page, (assets or {}).get, **options))


@pytest.fixture(scope="module")
def tab():
    program = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program,
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield browser.new_page()
        browser.close()


def test_with_no_sandbox_or_policy_nothing_runs_and_the_site_hears_nothing(tab):
    with Site() as ours, Site() as site:
        for via in ("browser", "file"):
            for markup in ACTIVE:
                ours.fallback = inert_html(Page(markup.replace("SITE", site.url), site.url, via), nothing_stored)
                tab.goto(ours.url)
                tab.evaluate("document.querySelectorAll('a, button').forEach(it => it.click())")
                assert (tab.title() != "ran", tab.url, site.connections) == (True, ours.url + "/", 0), markup
        tab.wait_for_timeout(200)
        assert site.connections == 0
        ours.fallback = ACTIVE[0].replace("SITE", site.url)  # left as it is, the page is noticed
        tab.goto(ours.url)
        assert tab.title() == "ran"
        assert site.connections


@pytest.mark.parametrize("doctype", ["<!-- x --><!DOCTYPE html>", ""])
def test_the_page_looks_as_it_did(tab, doctype):
    markup = f"""{doctype}<html lang=ru class=dark><head><style><!--
        .dark b {{ font-size: 30px }} .menu:link {{ color: red }} [data-v-1] > i {{ display: block }}
        @media (width >= 1px) {{ p {{ margin: 3em; &:hover {{ color: blue }} }} }}
        p::after {{ content: "<b> &amp; url(x)" }} --></style><style media=print>p {{ display: none }}</style></head>
        <body bgcolor=ivory link=green><p data-v-1><b>Цена</b> <i style="color:teal">1 &lt; 2</i><br>
        <a href=/never>ссылка</a> <a class=menu href=/never>меню</a> <a name=x>якорь</a></p><pre>\n a\n b</pre>
        <svg viewBox="0 0 2 1" width=80><linearGradient id=g><stop stop-color=red /></linearGradient>
        <rect id=r width=1 height=1 fill="url(#g)" /><use href=#r x=1 /></svg>
        <img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'>
        <circle r='9'/></svg>">
        <table border=1><tr><td>a<td>b</table>"""
    with Site() as ours:
        pictures = []
        for version in (markup, inert_html(Page(markup, ours.url), nothing_stored)):
            ours.fallback = version
            tab.goto(ours.url)
            pictures.append((tab.evaluate("document.compatMode"), tab.screenshot()))
    assert pictures[0] == pictures[1]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(ACTIVE) | st.sampled_from(SCRAPS), max_size=8), st.sampled_from(["browser", "file"]))
def test_no_mix_of_markup_rebuilds_into_something_active(parts, via):
    page = Page("".join(parts).replace("SITE", "http://site.example"), via=via)
    for node in LexborHTMLParser(inert_html(page, nothing_stored)).css("*"):
        assert node.tag not in ("script", "iframe", "object", "embed", "base", "link", "set", "template")
        for name, value in node.attributes.items():
            assert not name.startswith("on")
            assert not (re.search("href|src|action|ping|poster|background", name) and value), name
        if node.tag == "style":  # a second pass finds no reference left to ask about
            inert_css(node.text(), "", lambda url: None if url == "data:," else pytest.fail(url))


def test_every_element_carries_its_own_number_and_the_tree_is_untouched():
    page = Page(
        "<script>1</script><p data-gid=0 DATA-GID-MARK>a<embed><b>b</b></p><table><tr><td>c</table>", via="http"
    )
    before = etree.tostring(page.root)
    result = LexborHTMLParser(inert_html(page, nothing_stored))
    numbered = [(node.tag, page.nodes[int(node.attributes["data-gid"])].tag) for node in result.css("[data-gid]")]
    assert numbered == [(tag, tag) for tag in ("html", "head", "body", "p", "b", "table", "tbody", "tr", "td")]
    assert not result.css("[data-gid-mark]")
    assert etree.tostring(page.root) == before


@pytest.mark.parametrize(
    "image",
    [
        "<img src=../real.png>",
        "<img src='data:image/gif;base64,R0' data-src=/real.png>",
        "<img src=/absent.png srcset='/w,1.png 1x,/real.png 2x'>",
        "<picture><source srcset='/other.avif, /real.png'><img src=/absent.png></picture>",
    ],
)
def test_an_image_shows_whichever_of_its_addresses_is_stored(image):
    assert shown(image, {"https://site.example/real.png": "/ours/1"}).css_first("img").attributes["src"] == "/ours/1"


def test_an_address_is_also_looked_up_as_a_browser_would_have_asked_for_it():
    result = shown("<img src='/я 1.png'>", {"https://site.example/%D1%8F%201.png": "/ours/1"})
    assert result.css_first("img").attributes["src"] == "/ours/1"


def test_style_sheets_and_what_they_use_come_from_our_store():
    assets = {"https://site.example/s.css": "/ours/1", "https://site.example/css/i.svg": "/ours/2"}
    link = shown("<link rel=stylesheet href=/s.css media=print><link rel=stylesheet href=/no.css>", assets).css("link")
    assert [(it.attributes["href"], it.attributes["media"]) for it in link] == [("/ours/1", "print")]
    css = '@charset "windows-1251";@import "/s.css" print;а{mask:url(i.svg#x),url(no.png)}'.encode("cp1251")
    assert inert_css(css, "https://site.example/css/main.css", assets.get).endswith(
        '@import url("/ours/1") print;а{mask:url("/ours/2#x"),url("data:,")}'
    )


def test_a_link_leads_only_where_the_caller_says():
    result = shown("<a href=next>a</a><a href='javascript:1'>b</a>", link_url=lambda url: "/open?" + url)
    assert [it.attributes.get("href") for it in result.css("a")] == ["/open?https://site.example/a/next", None]


@pytest.mark.parametrize("own_id", ["", "id=price"])
def test_highlighted_nodes_are_marked_and_the_first_can_be_scrolled_to(own_id):
    result = shown(f"<p id={MARK_ID}>a</p><p {own_id}>b</p><p>c</p>", highlight=[4, 3])
    assert [it.text() for it in result.css("[data-gid-mark]")] == ["b", "c"]
    assert len(result.css(f"#{MARK_ID}")) == len(result.css(f"[data-gid='3']#{MARK_ID}, #price > #{MARK_ID}")) == 1


def test_nesting_by_the_thousand_is_no_fault():
    assert "deep" in shown("<div>" * 2000 + "deep<style>a{b:" + "(" * 5000 + "url(x)</style>").text()
