from playwright.sync_api import expect

from tests.browser.steps import name_it, open_annotator, paste, press, settled, slot, wait_for_workers
from webapp.samples import site_url

KETTLE = """<!doctype html><meta charset="utf-8"><body style="font: 20px monospace">
<h1>Чайник {name}</h1>
<p id="weight">Весит всего {weight} кг без воды</p>
<p id="size"><b>{size}</b> на <b>20</b></p>
<p>Хранить до <span><i>−</i><b id="cold">{size}</b></span> градусов</p>
<div style="position: fixed; inset: 0; background: #0008"><p style="margin: 40vh 40vw">Примите условия</p></div>
<script>document.body.remove()</script><img src="http://elsewhere.test/spy.png">"""


def upload_kettles(tab):
    kettles = [("Заря", "1,2", 15), ("Вега", "0,9", 17), ("Орион", "1,4", 19)]
    files = [
        {
            "name": f"{size}.html",
            "mimeType": "text/html",
            "buffer": KETTLE.format(name=name, weight=weight, size=size).encode(),
        }
        for name, weight, size in kettles
    ]
    with tab.expect_navigation():
        tab.get_by_label("Загрузить файлы").set_input_files(files)
    wait_for_workers(tab)


def drag_over(tab, element, text):
    ends = element.evaluate(
        """(element, text) => {
            const range = new Range(), start = element.firstChild.data.indexOf(text);
            range.setStart(element.firstChild, start);
            range.setEnd(element.firstChild, start + text.length);
            const whole = element.getBoundingClientRect(), part = range.getBoundingClientRect();
            return [part.left, part.right].map((x) => (x - whole.left) / whole.width);
        }""",
        text,
    )
    box = element.bounding_box()
    start, end = ((box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in ends)
    # Playwright's own dragging waits on a timer in every frame, and timers never fire where scripts are off.
    mouse = tab.context.new_cdp_session(tab)
    for event, (x, y) in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
        mouse.send("Input.dispatchMouseEvent", {"type": event, "x": x, "y": y, "button": "left", "clickCount": 1})


def test_every_tool_of_the_annotator_works_on_a_saved_page(tab):
    upload_kettles(tab)
    page, preview = open_annotator(tab), tab.locator("#preview")

    page.get_by_text("Примите условия").click()
    press(tab, "Скрыть этот слой")
    page.locator("#weight").hover()
    expect(tab.locator("#overlay .hover")).to_be_visible()

    drag_over(tab, page.locator("#weight"), "1,2 кг")
    name_it(tab, "масса нетто")
    expect(preview).to_contain_text("0,9")
    expect(slot(tab, "масса нетто")).to_contain_text("3/3")

    page.locator("#cold").click()
    name_it(tab, "мороз")
    expect(preview).to_contain_text("-17")

    page.locator("#size b").first.click()
    tab.get_by_role("button", name="Выбрать родителя").click()
    expect(tab.locator("#chooser")).to_contain_text("15 на 20")
    name_it(tab, "размер")
    expect(preview).to_contain_text("17 на 20")

    tab.get_by_role("button", name="Подробнее: размер").click()
    xpath = slot(tab, "размер").get_by_label("XPath")
    xpath.fill("//b[")
    xpath.press("Enter")
    expect(tab.locator("#panel").get_by_role("alert")).to_contain_text("XPath")
    xpath.fill("//b[2]")
    xpath.press("Enter")
    expect(preview).not_to_contain_text("17 на 20")
    press(tab, "Отменить")
    expect(preview).to_contain_text("17 на 20")

    tab.reload()
    settled(tab)
    expect(page.get_by_text("Примите условия")).to_be_hidden()
    tab.locator("#frame").focus()
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    name_it(tab, "по клавише")
    expect(slot(tab, "по клавише")).to_contain_text("Чайник Заря")


def test_a_step_opens_the_page_again_and_an_icon_gives_its_caption(tab, live):
    paste(tab, site_url("weather", live.samples_port) + "pogoda/omsk/")
    page = open_annotator(tab)
    page.get_by_text("Принять").click()
    tab.get_by_text("Списки и действия").click()
    press(tab, "Нажать")
    expect(page.get_by_text("Принять")).to_be_hidden()
    wait_for_workers(tab)
    expect(slot(tab, "температура")).to_contain_text("8/8")

    sky = page.locator(".now__icon").get_attribute("alt")
    page.locator(".now__icon").click()
    name_it(tab, "небо")
    expect(slot(tab, "небо")).to_contain_text(sky)
    expect(slot(tab, "небо")).to_contain_text("8/8")
