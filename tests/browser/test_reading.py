from playwright.sync_api import expect


def test_a_feed_in_one_click_then_a_flip_in_the_reader_and_the_graph_by_keyboard(tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.get_by_role("button", name="Лента из учебных сайтов").click()
    story = tab.locator(".story", has_text="О том же:").first
    expect(story.locator(".topic").first).to_be_visible()
    expect(story.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert tab.evaluate("document.documentElement.scrollWidth") == 390

    tab.set_viewport_size({"width": 1280, "height": 800})
    story.locator("h2 a").click()
    original, cleaned = tab.frame_locator("#original"), tab.locator("#cleaned")
    expect(cleaned).not_to_contain_text("При перепечатке")
    original.locator(".colophon[data-gid-block=junk]").click()
    expect(cleaned).to_contain_text("При перепечатке")
    expect(original.locator(".colophon")).to_have_attribute("data-gid-block", "content")
    link = original.locator(".rail a").first
    title = link.inner_text()
    link.click()
    expect(tab.locator("h1")).to_have_text(title)
    expect(cleaned).to_contain_text("При перепечатке")

    tab.get_by_role("link", name="Чтение").click()
    expect(tab.locator("#catching-up")).to_have_count(0)
    tab.get_by_role("link", name="Граф", exact=True).click()
    tab.locator("#graph a").first.focus()
    tab.keyboard.press("ArrowLeft")
    title = tab.locator("#graph-details strong").inner_text()
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(title)
