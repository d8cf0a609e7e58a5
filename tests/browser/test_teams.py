import re

from playwright.sync_api import expect

from tests.browser.steps import collect, open_annotator, paste
from webapp.samples import site_url


def test_a_colleague_joins_by_a_link_and_takes_the_teams_spec_with_no_marking(tab, visitor, register, live):
    weather = site_url("weather", live.samples_port)
    paste(tab, f"{weather}pogoda/moskva/")
    open_annotator(tab)
    collect(tab)
    project = re.search(r"/projects/\d+/", tab.url)[0]
    tab.get_by_role("link", name="Пригласить").click()
    tab.get_by_role("button", name="Пригласить коллегу").click()
    link = tab.get_by_label("Ссылка-приглашение").input_value()
    tab.get_by_role("link", name="Спецификации").click()
    tab.get_by_role("link", name="Опубликовать").click()
    tab.get_by_label("Тема").fill("Прогнозы погоды")
    tab.get_by_role("button", name="Опубликовать").click()
    expect(tab.get_by_role("status")).to_contain_text("Опубликовано")

    colleague = visitor()
    colleague.goto(link)
    register(colleague)
    expect(colleague).to_have_url(re.compile(f"{project}facts/"))
    expect(colleague.locator("#fact-rows")).to_contain_text("Москв")

    colleague.get_by_role("link", name="Библиотека").click()
    colleague.get_by_label("Сайт или тема").fill("прогноз погода")
    colleague.keyboard.press("Enter")
    expect(colleague).to_have_url(re.compile("q="))
    colleague.get_by_role("link", name="Прогнозы погоды").click()
    colleague.get_by_label("Вставьте адреса").fill(f"{weather}pogoda/kazan/")
    colleague.keyboard.press("Enter")
    colleague.get_by_role("button", name="Взять спецификацию").click()
    collect(colleague)
    expect(colleague.locator("#fact-rows")).to_contain_text("Казан")
    assert project not in colleague.url
