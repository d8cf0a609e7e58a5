import base64
import json

import msgspec
import pytest
from ddgs.engines import ENGINES

from extraction.fetching.search import Engine, Hit, engines_from_env, search
from extraction.messages import GidError


@pytest.fixture
def ask(with_fetcher):
    def run(engine, query="погода в Москве", allowed=None, **options):
        engines = engine if isinstance(engine, dict) else {"it": engine}
        return with_fetcher(lambda fetcher: search(fetcher, query, engines, **options), allowed)

    return run


def failure(results):
    assert results.outcome == "failed"
    return str(results.failures["it"])


def searxng(*urls, unresponsive=()):
    results = [{"url": url, "title": "Погода", "content": "Ясно", "publishedDate": None} for url in urls]
    return {"query": "", "results": results, "answers": [], "unresponsive_engines": list(unresponsive)}


def yandex(inside):
    xml = f'<?xml version="1.0" encoding="utf-8"?><yandexsearch><response>{inside}</response></yandexsearch>'
    return {"rawData": base64.b64encode(xml.encode()).decode()}


def test_searxng_is_paged_until_the_limit_and_null_addresses_are_skipped(server, ask):
    server.answers["/search"] = lambda it: searxng(None, *(f"https://a.test/{it.query['pageno']}{n}" for n in "ab"))
    results = ask(Engine("searxng", server.url + "/"), limit=3)
    assert [hit.url for hit in results.hits] == ["https://a.test/1a", "https://a.test/1b", "https://a.test/2a"]
    assert server.asked[0].query == {"q": "погода в Москве", "format": "json", "language": "ru", "pageno": "1"}


def test_words_are_never_taken_for_searxng_commands(server, ask):
    server.answers["/search"] = searxng()
    assert ask(Engine("searxng", server.url), "!!g :fr <3 rain").outcome == "nothing"
    assert server.asked[0].query["q"] == "g fr 3 rain"


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ((403, "Forbidden"), "search.formats"),
        ((429, "Too Many Requests"), "limit of queries"),
        ((500, {"error": "search error"}), "HTTP 500"),
        ((302, "", "/elsewhere"), "HTTP 302"),
        ("<html>Hello</html>", "cannot be read"),
        (searxng(unresponsive=[["duckduckgo", "CAPTCHA"]]), "duckduckgo (CAPTCHA)"),
    ],
)
def test_a_failure_of_searxng_is_not_an_empty_answer(server, ask, answer, told):
    server.answers["/search"] = answer
    assert told in failure(ask(Engine("searxng", server.url)))


def test_a_later_page_that_fails_loses_no_hits(server, ask):
    server.answers["/search"] = lambda it: searxng("https://a.test/") if it.query["pageno"] == "1" else (429, "")
    results = ask(Engine("searxng", server.url))
    assert (len(results.hits), results.failures) == (1, {})


def test_yandex_is_asked_with_the_key_and_its_xml_is_read(server, ask):
    server.answers["/v2"] = yandex(
        "<results><grouping><group><doc><url>https://a.test/x</url><title><hlword>Погода</hlword> сейчас</title>"
        "<passages><passage>В <hlword>Москве</hlword> ясно.</passage><passage>Тепло.</passage></passages>"
        "</doc></group></grouping></results>"
    )
    results = ask(Engine("yandex", server.url + "/v2", key="secret", folder="f1"), site="a.test")
    assert results.hits == [Hit("https://a.test/x", "Погода сейчас", "В Москве ясно. Тепло.")]
    sent = json.loads(server.asked[0].body)
    assert server.asked[0].headers["Authorization"] == "Api-Key secret"
    assert (sent["folderId"], sent["query"]["page"]) == ("f1", 0)
    assert sent["query"]["queryText"] == "погода в Москве site:a.test"


def test_yandex_error_15_means_nothing_found(server, ask):
    server.answers["/"] = yandex('<error code="15">Искомая комбинация слов нигде не встречается</error>')
    assert ask(Engine("yandex", server.url)).outcome == "nothing"


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (yandex('<error code="42">key</error>'), "refused the key"),
        ((401, {"code": 16}), "refused the key"),
        (yandex('<error code="32">quota</error>'), "limit of queries"),
        (yandex('<error code="1">syntax</error>'), "error 1: syntax"),
        (yandex("<unclosed>"), "cannot be read"),
        ({"rawData": "?"}, "cannot be read"),
    ],
)
def test_a_failure_of_yandex_names_its_cause(server, ask, answer, told):
    server.answers["/"] = answer
    assert told in failure(ask(Engine("yandex", server.url)))


def test_wikipedia_hits_get_an_address_and_a_plain_snippet(server, ask):
    snippet = '<span class="searchmatch">Что</span> &amp; как'
    server.answers["/w/api.php"] = {"query": {"search": [{"ns": 0, "title": "Who? AC/DC", "snippet": snippet}]}}
    results = ask(Engine("wikipedia", server.url + "/w/api.php"))
    assert results.hits == [Hit(server.url + "/wiki/Who%3F_AC/DC", "Who? AC/DC", "Что & как")]
    assert server.asked[0].query["srsearch"] == "погода в Москве"


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ({"query": {"searchinfo": {"totalhits": 0}, "search": []}}, "nothing"),
        ({"error": {"code": "cirrussearch-too-busy-error"}}, "failed"),
        ({"error": {"code": "ratelimited"}}, "failed"),
        ({}, "failed"),
    ],
)
def test_wikipedia_can_fail_with_status_200(server, ask, answer, outcome):
    server.answers["/"] = answer
    assert ask(Engine("wikipedia", server.url)).outcome == outcome


@pytest.mark.parametrize("xpath", ["//li", "//li/a", "//li/a/@href", "//li//b"])
def test_a_template_takes_any_xpath_that_points_at_its_links(server, ask, xpath):
    server.answers["/find"] = '<a href="/">Home</a><ul><li><a href="/tea"><b>Чай</b></a> чёрный</li></ul>'
    results = ask(Engine("template", server.url + "/find?q={query}", xpath), "чай & кофе")
    assert [(hit.url, hit.title) for hit in results.hits] == [(server.url + "/tea", "Чай")]
    assert server.asked[-1].query == {"q": "чай & кофе"}


def test_a_template_can_ask_in_the_sites_own_encoding(server, ask):
    server.answers["/find"] = "<p>Ничего не найдено</p>"
    assert ask(Engine("template", server.url + "/find?q={query:cp1251}", "//a"), "чай").outcome == "nothing"
    assert server.asked[-1].target == "/find?q=%F7%E0%E9"


@pytest.mark.parametrize(
    ("slot", "xpath", "told"), [("{query}", "//a[", "XPath"), ("", "//a", "{query}"), ("{query:x}", "//a", "encoding")]
)
def test_a_faulty_template_is_explained(server, ask, slot, xpath, told):
    server.answers["/find"] = "<p>Results</p>"
    assert told in failure(ask(Engine("template", f"{server.url}/find?q={slot}", xpath)))


@pytest.fixture
def duckduckgo(server, monkeypatch):
    monkeypatch.setattr(ENGINES["text"]["duckduckgo"], "search_url", server.url + "/html/")
    server.answers["/html/"] = '<div class="result__body"><h2>Погода</h2><a href="https://a.test/">Ясно</a></div>'
    return Engine("ddgs", backends=("duckduckgo", "retired"))


def test_ddgs_asks_the_named_back_end_in_the_querys_language(server, ask, duckduckgo):
    assert ask(duckduckgo).hits == [Hit("https://a.test/", "Погода", "Ясно")]
    assert server.asked[0].query["l"] == "ru-ru"


def test_ddgs_cannot_pass_the_guard(server, ask, duckduckgo, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert ask(duckduckgo, allowed=frozenset()).outcome == "failed"
    assert server.asked == []


def test_an_empty_answer_of_ddgs_is_not_trusted(server, ask, duckduckgo):
    server.answers["/html/"] = (202, "captcha")
    assert "found nothing or turned the query away" in failure(ask(duckduckgo))


def test_ddgs_never_falls_back_to_all_back_ends(ask, monkeypatch):
    monkeypatch.setattr("ddgs.ddgs.DDGS.text", lambda *_, **__: pytest.fail("the query was sent"))
    assert "Choose from" in failure(ask(Engine("ddgs", backends=("auto", "retired"))))


def test_engines_merge_without_duplicates_and_one_failure_spoils_nothing(server, ask):
    server.answers["/a/search"] = searxng("https://a.test/", "https://www.b.test/x/?utm_source=a", "javascript:void(0)")
    server.answers["/b/search"] = searxng("https://c.test/", "http://b.test/x#top")
    results = ask({name: Engine("searxng", f"{server.url}/{name}") for name in "abc"})
    assert [hit.url for hit in results.hits] == ["https://www.b.test/x/", "https://a.test/", "https://c.test/"]
    assert (results.outcome, list(results.failures)) == ("results", ["c"])


@pytest.mark.parametrize(("query", "site"), [("чай", "https://www.A.test/shop"), ("чай site:a.test", "")])
def test_hits_from_other_sites_are_dropped_when_an_engine_ignores_site(server, ask, query, site):
    server.answers["/search"] = searxng("https://a.test/", "https://spa.test/", "https://m.a.test/")
    results = ask(Engine("searxng", server.url), query, site=site)
    assert [hit.url for hit in results.hits] == ["https://a.test/", "https://m.a.test/"]


@pytest.mark.parametrize(("query", "told"), [(" \n", "empty"), ("я" * 301, "longer")])
def test_a_query_that_cannot_be_asked_is_refused(server, ask, query, told):
    with pytest.raises(GidError, match=told):
        ask(Engine("searxng", server.url), query)


def test_engines_come_from_the_environment_and_survive_json(monkeypatch):
    monkeypatch.setenv("GID_SEARXNG_URL", "http://searx.test")
    monkeypatch.setenv("GID_YANDEX_API_KEY", "secret")
    engines = engines_from_env()
    assert list(engines) == ["searxng", "ddgs", "yandex", "wikipedia"]
    assert msgspec.json.decode(msgspec.json.encode(engines), type=dict[str, Engine]) == engines
    assert "secret" not in repr(engines)


def test_the_command_keeps_the_three_outcomes_apart(server, gid):
    server.answers["/search"] = searxng("https://a.test/")
    found = gid("search", "погода", "--engine", server.url, "--limit", 1)
    assert found.lines == [{"source": "https://a.test/", "title": "Погода", "snippet": "Ясно"}]
    server.answers["/search"] = searxng()
    nothing = gid("search", "погода", "--engine", server.url)
    assert (nothing.exit_code, nothing.lines, "Nothing was found" in nothing.stderr) == (0, [], True)
    server.answers["/search"] = (403, "")
    failed = gid("search", "погода", "--engine", server.url)
    assert (failed.exit_code, "error" in failed.lines[0]) == (1, True)


@pytest.mark.parametrize("words", [("",), ("чай", "--engine", "altavista"), ("чай", "--engine", "yandex")])
def test_a_wrong_call_exits_with_2(gid, words, monkeypatch):
    monkeypatch.delenv("GID_YANDEX_API_KEY", raising=False)
    assert gid("search", *words).exit_code == 2
