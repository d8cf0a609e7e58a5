import os
import signal
import socket
import time

import pytest

from extraction.fetching.browser import chromium
from extraction.fetching.errors import FetchError
from extraction.fetching.plan import Plan
from extraction.pages.text import visible_text
from extraction.pages.tree import HIDDEN
from extraction.specs.format import Step
from tests.engine.fetching.web import fetching
from tests.serving import in_turn, redirect, reply

SHOW = "text => document.querySelector('p').textContent = text"


def slowly(text, mime="text/plain"):
    def route(exchange):
        time.sleep(0.3)
        exchange.reply(text, mime=mime)

    return route


def text_of(page):
    return visible_text(page.root.find("body"))


@pytest.mark.parametrize(
    "script",
    [
        "fetch('/price').then(answer => answer.text()).then(show)",
        "const x = new XMLHttpRequest(); x.open('GET', '/price'); x.onload = () => show(x.response); x.send()",
        "var URL = '/price', Node = 1; fetch(URL).then(answer => answer.text()).then(show)",
        "fetch('/shaky').then(answer => answer.ok && answer.text().then(show))",
        "setTimeout(show, 900, 'new')",
        "onload = () => import('/module.js').then(module => show(module.price))",
        "requestAnimationFrame(() => requestAnimationFrame(() => show('new')))",
        "new IntersectionObserver(() => show('new')).observe(document.body)",
        "let n = 0; setInterval(() => ++n == 3 && show('new'), 50)",
        "show('new'); setInterval(() => document.title = Date.now(), 20)",
        "setTimeout(() => location = '/moved', 100)",
    ],
)
def test_the_page_is_read_only_when_it_has_settled(browsing, site, script):
    site.serve("/price", slowly("new"))
    site.serve("/shaky", in_turn(reply("", 503), reply("new")))
    site.serve("/module.js", slowly("export const price = 'new'", "text/javascript"))
    site.serve("/moved", slowly("<p>new", "text/html"))
    page = browsing.page(site.serve("/", f"<p>old</p><script>const show = {SHOW}; {script}</script>"), browser=True)
    assert (text_of(page), page.via) == ("new", "browser")


@pytest.mark.parametrize(
    "script",
    [
        "show(box.offsetWidth)",
        "show(box.getBoundingClientRect().width)",
        "show(parseInt(getComputedStyle(box).width))",
        "show(box.innerText)",
        "show(document.elementFromPoint(9, 9).clientWidth)",
        "new ResizeObserver(([it]) => show(it.contentRect.width)).observe(box)",
        "box.addEventListener('animationstart', () => show(640))",
        "box.innerHTML = `<iframe width=640 srcdoc='<script>parent.show(innerWidth)<\\/script>'></iframe>`",
    ],
)
def test_a_script_that_measures_the_page_finds_it_laid_out(browsing, site, script):
    style = "<style>body {margin: 0} div {width: 50%; animation: a 9s} @keyframes a {to {color: red}}</style>"
    markup = f"{style}<div id=box>640<i hidden>0</i></div><p></p><script>var show = {SHOW}; {script}</script>"
    assert browsing.page(site.serve("/", markup), browser=True).root.findtext(".//p") == "640"


def read_for_a_spec(web, site, script):
    for path in ("/price", "/v2/analytics/send", "/lib.js"):
        site.serve(path, reply("", 503))
    site.serve("/cut", lambda exchange: exchange.connection.shutdown(socket.SHUT_RDWR))
    site.serve("/shaky", in_turn(reply("", 503), reply("new")))
    url = site.serve("/", f"<p>old</p><script>const show = {SHOW}; {script}</script>")
    return text_of(web(web.fetcher.render(url, None, Plan(fields=("//p",))))[0][0])


@pytest.mark.parametrize(
    "script",
    [
        "fetch('/price').then(answer => answer.json()).then(show)",
        "fetch('/cut').then(answer => answer.text()).then(show)",
        "const x = new XMLHttpRequest(); x.open('GET', '/price'); x.onload = () => x.status < 300 && show(1); x.send()",
        "document.head.append(Object.assign(document.createElement('script'), {src: '/lib.js'}))",
    ],
)
def test_a_page_that_cannot_get_its_own_data_gives_a_spec_no_placeholder(browsing, site, script):
    with pytest.raises(FetchError, match=f"could not get its data from {site.url}/"):
        read_for_a_spec(browsing, site, script)
    assert text_of(browsing.page(site.url, browser=True)) == "old"  # a person may still look at it


def test_dead_counters_and_adverts_and_a_request_that_the_page_mends_itself_fail_nothing(browsing, site):
    script = f"""fetch('/price'); fetch('/cut', {{keepalive: true}}); fetch('/missing').then(answer => answer.ok);
        for (const dead of ['/v2/analytics/send', 'http://a.shop.localhost:{site.server_port}/price'])
            fetch(dead).then(answer => answer.json());
        const ask = () => fetch('/shaky').then(answer => answer.ok ? answer.text().then(show) : ask()); ask()"""
    assert (read_for_a_spec(browsing, site, script), len(site.seen("/"))) == ("new", 1)


def test_a_rendered_page_costs_the_site_one_request_and_keeps_its_address_encoding_and_cookies(browsing, site):
    markup = "<p>Погода на завтра</p><script>document.body.append(document.cookie)</script>"
    site.serve("/%D1%8F?a=%20%2C%CF", reply(markup.encode("cp1251"), mime="text/html"))
    url = site.serve("/", redirect("/я?a= %2C%CF".encode().decode("latin-1"), Set_Cookie="city=7"))
    assert text_of(browsing.page(url, browser=True)) == "Погода на завтра city=7"
    assert len([request for request in site.requests if "?" in request.path]) == 1


def test_shadow_roots_and_frames_are_written_into_one_document(browsing, site):
    port = site.server_port
    site.serve("/in/frame", "<style>b {color: red}</style><b>кадр</b> <a href=more>ещё</a>")
    site.serve("/foreign", "<b>реклама</b>")
    site.serve(
        "/",
        f"""<x-card><i slot=name>имя</i><u>без места</u></x-card>
        <iframe id=own src=http://b.shop.localhost:{port}/in/frame></iframe><iframe src={site.url}/foreign></iframe>
        <script>document.querySelector('x-card').attachShadow({{mode: 'open'}}).innerHTML =
            '<style>h2 {{color: blue}}</style><h2>тень <slot name=name></slot></h2>'</script>""",
    )
    page = browsing.page(f"http://a.shop.localhost:{port}/", browser=True)
    assert text_of(page) == "тень имя кадр ещё"
    assert page.root.xpath("//div[@id='own']/a/@href") == [f"http://b.shop.localhost:{port}/in/more"]
    assert [style.text[:6] for style in page.root.iter("style")] == ["@scope"] * 2


def test_a_frameset_is_one_page(browsing, site):
    site.serve("/menu", "<p>меню")
    site.serve("/main", "<p>текст")
    url = site.serve("/", "<frameset cols=*,*><frame src=menu><frameset><frame src=main></frameset></frameset>")
    assert text_of(browsing.page(url, browser=True)) == "меню текст"


def test_only_the_outermost_hidden_elements_are_marked_and_scripted_styles_are_kept(browsing, site):
    markup = """<style></style><div id=a><b>1</b></div><p id=b style="visibility: hidden">2</p>
        <div style="display: contents">3</div><select><option>4</select><br>
        <script>document.styleSheets[0].insertRule('#a {display: none}')</script>"""
    root = browsing.page(site.serve("/", markup), browser=True).root
    assert [element.get("id") for element in root.xpath(f"//*[@{HIDDEN}]")] == ["a", "b"]
    assert "display: none" in root.findtext("head/style")


def test_steps_click_type_choose_scroll_and_wait_on_every_page_afresh(browsing, site):
    url = site.serve(
        "/",
        """<button onclick="localStorage.agreed = 1; this.remove()">Согласен</button>
        <form onsubmit="log(this.q.value); return false"><input name=q></form>
        <select onchange="log(this.value)"><option>a<option value=b>Бэ</select><p></p><div style="height: 3000px"></div>
        <script>const log = text => document.querySelector('p').append(text + ' ');
        if (localStorage.agreed) document.querySelector('button').remove();
        onscroll = () => { onscroll = null; log('низ') }</script>""",
    )
    steps = [
        Step("click", "//button"),
        Step("type", "//input", "Тверь\n"),
        Step("choose", "//select", "Бэ"),
        Step("scroll"),
        Step("wait", "//p[contains(., 'низ')]"),
    ]
    for _ in range(2):
        assert browsing.page(url, browser=True, steps=steps).root.findtext(".//p") == "Тверь b низ "
    with pytest.raises(FetchError, match="Step 2 cannot be done"):
        browsing.page(url, browser=True, steps=[steps[0], Step("wait", value="soon")])


def test_a_site_that_refuses_a_plain_request_is_asked_by_the_browser(browsing, site):
    assert text_of(browsing.page(site.serve("/", in_turn(reply("no", 403), reply("<p>да"))), browser=True)) == "да"
    with pytest.raises(FetchError, match="refused access"):
        browsing.page(site.serve("/", reply("<p>no", 403)), browser=True)


def test_an_address_that_differs_only_by_its_fragment_is_opened_anew(browsing, site):
    url = site.serve("/", "<p></p><script>document.querySelector('p').append(location.hash)</script>")
    assert [text_of(browsing.page(url + part, browser=True)) for part in ("#/a", "#/b")] == ["#/a", "#/b"]


def browser_process(web):
    async def ask():
        session = await web.fetcher._renderer._chromium._life.browser.new_browser_cdp_session()
        return (await session.send("SystemInfo.getProcessInfo"))["processInfo"]

    return next(process["id"] for process in web(ask()) if process["type"] == "browser")


def test_a_page_survives_the_death_of_the_browser(browsing, site):
    browsing.page(site.serve("/", "<p>text"), browser=True)
    victim = browser_process(browsing)
    site.serve("/price", in_turn(lambda _: os.kill(victim, signal.SIGKILL), reply("new")))
    url = site.serve("/", f"<p>old</p><script>fetch('/price').then(answer => answer.text()).then({SHOW})</script>")
    assert text_of(browsing.page(url, browser=True)) == "new"


def test_the_browser_is_replaced_after_its_share_of_pages(browsing, site, monkeypatch):
    url = site.serve("/", "<p>text")
    browsing.page(url, browser=True)
    first = browser_process(browsing)
    monkeypatch.setattr(chromium, "PAGES_A_LIFE", browsing.fetcher._renderer._chromium._life.pages + 1)
    pages = browsing.together(browsing.fetcher.page(url, browser=True) for _ in range(2))
    assert list(map(text_of, pages)) == ["text"] * 2
    assert browser_process(browsing) != first
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


def test_a_script_that_never_ends_costs_only_its_own_page(browsing, site, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(FetchError, match="did not arrive"):  # noqa: PT012
        browsing.page(site.serve("/", "<p>text"), browser=True)
        patch.setitem(vars(browsing.fetcher.settings), "timeout", 2)
        browsing.page(site.serve("/hang", "<p>text<script>for (;;);</script>"), browser=True)
    assert text_of(browsing.page(site.url, browser=True)) == "text"


def test_a_sandbox_that_cannot_start_is_named_with_its_fix(site, tmp_path):
    program = tmp_path / "chromium"
    program.write_text("#!/bin/sh\necho 'No usable sandbox!' >&2\nexit 1\n")
    program.chmod(0o700)
    with fetching(site, chromium=str(program)) as web, pytest.raises(FetchError, match="allow user namespaces"):
        web.page(site.serve("/", "<p>text"), browser=True)


def test_a_missing_browser_is_named_with_its_fix(site):
    with fetching(site, chromium="/no/such/program") as web, pytest.raises(FetchError, match="GID_CHROMIUM"):
        web.page(site.serve("/", "<p>text"), browser=True)
