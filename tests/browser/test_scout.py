from playwright.sync_api import expect

from webapp.samples import news, site_url


def test_feedback_changes_the_next_finds(tab, live):
    [story] = [it for it in news.articles("science") if it.story == "vodyanoy-par"]
    address = site_url("science", live.samples_port) + story.path.removeprefix("/")
    bookmarks = f'<!DOCTYPE NETSCAPE-Bookmark-file-1><DT><A HREF="{address}">Пар</A>'.encode()

    def titles_once_done():
        expect(tab.locator(".spinner")).to_have_count(0)
        expect(tab.get_by_role("button", name="Искать сейчас")).to_be_visible()
        return set(tab.locator(".find h3").all_inner_texts())

    def search(button="Искать сейчас"):
        with tab.expect_navigation():
            tab.get_by_role("button", name=button).click()
        return titles_once_done()

    def judge(words, verdict):
        tab.locator(".find", has=tab.get_by_role("link", name=words)).get_by_role("button", name=verdict).click()
        expect(tab.get_by_role("button", name=verdict, pressed=True)).to_be_visible()

    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto("/scout/settings/")
    for engine in tab.locator("input[name=engines]").all():
        engine.set_checked(engine.get_attribute("value") == "samples")
    tab.get_by_role("button", name="Сохранить").click()
    tab.locator("input[type=file]").set_input_files({"name": "b.html", "mimeType": "text/html", "buffer": bookmarks})
    expect(tab.get_by_role("button", name="Включить и искать")).to_be_visible()
    expect(tab.get_by_text("новых страниц — 1")).to_be_visible()
    first = search("Включить и искать")
    assert search() == first, "with no feedback there is nothing new to find"
    assert tab.evaluate("document.documentElement.scrollWidth") == 390

    judge("пульсар", "Больше такого")
    judge("красного карлика", "Не то")
    with tab.expect_navigation():
        tab.get_by_role("link", name="в новом порядке").last.click()
    titles_once_done()
    later = search()
    assert any("комету" in title for title in later - first)
    assert not any("красного карлика" in title for title in later)
