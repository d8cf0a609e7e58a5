import pytest

from extraction.messages import GidError
from extraction.pages.saved import saved_page
from extraction.pages.structured import structured_page
from extraction.pages.text import visible_text


def values(page, key):
    return [visible_text(found) for found in page.root.xpath("//dl[@data-key=$key]/dd", key=key)]


def test_json_keeps_numbers_as_written_and_markup_as_text():
    page = structured_page('{"a": 1.500, "b": [{"a": 12345678901234567890.1}], "<i>\\"": "<script>x</script>\\ud800"}')
    assert values(page, "a") == ["1.500", "12345678901234567890.1"]
    assert values(page, '<i>"') == ["<script>x</script>?"]


def test_a_saved_xml_file_keeps_its_attributes_and_its_encoding():
    text = '<?xml version="1.0" encoding="windows-1251"?><c:Курсы xmlns:c="u" Дата="04.01.2027">'
    text += "<Валюта>Австралийский доллар и новозеландский доллар</Валюта></c:Курсы>"
    page = saved_page(text.encode("cp1251"), "rates.xml")
    assert values(page, "@Дата") == ["04.01.2027"]
    assert values(page, "Валюта") == ["Австралийский доллар и новозеландский доллар"]


def test_a_feed_is_read_with_its_html_entities_and_bare_ampersands():
    item = "<title>Tom & Jerry&nbsp;&amp; co</title><description><![CDATA[<p>A &amp; <b>B</b></p>]]></description>"
    page = structured_page(f"<rss><item>{item}<link>https://a.test/?a=1&b=2</link></item></rss>")
    assert values(page, "title") + values(page, "description") == ["Tom & Jerry & co", "A & B"]
    assert page.root.xpath("//a/@href") == ["https://a.test/?a=1&b=2"]


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE r [<!ENTITY own "grown"><!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    page = structured_page(f'<?xml version="1.0"?>{doctype}<r k="&own;"><v>&own;&file;</v></r>')
    assert values(page, "@k") + values(page, "v") == ["&own;", "&own;&file;"]


@pytest.mark.parametrize(
    "text",
    [
        "<!DOCTYPE html><title>A</title>",
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><body/></html>',
        '<?xml version="1.0"?><!-- <old> --><html><body>A<br>B</body></html>',
        "<div><p>A</p></div>",
        "<my-app>A<br>B</my-app>",
        "[1] A note",
        "42",
    ],
)
def test_html_and_plain_text_are_not_structured(text):
    assert structured_page(text) is None


@pytest.mark.parametrize("text", ["[" * 200 + "]" * 200, "[" * 100_000, "<r>" * 200 + "</r>" * 200, "<?xml ?><r><v>"])
def test_too_deep_or_broken_data_is_refused(text):
    with pytest.raises(GidError):
        structured_page(text)


def test_a_cut_off_json_file_says_so():
    with pytest.raises(GidError, match="not valid JSON"):
        saved_page(b'{"rates": [1, 2', "rates.json")
