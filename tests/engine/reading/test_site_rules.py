import msgspec
import pytest

from extraction.messages import GidError
from extraction.pages.page import Page
from extraction.reading.cleaning import clean
from extraction.reading.proposing import learn_rules
from extraction.reading.rules import SiteRules, blocks_on

PLEA = "<p>Расскажите об этой истории друзьям и знакомым, нам это очень поможет.</p>"


@pytest.fixture
def pages(news_page):
    return [news_page(subject, PLEA) for subject in ("погода", "футбол", "кухня")]


def block_with(text, rules):
    return next(block for block in rules.blocks if text in block.sample)


def test_shared_blocks_are_proposed_by_kind(pages):
    rules = learn_rules(pages[:2])
    texts = ("Издаётся", "Спорт", "слона", "©", pages[0].story[0][:30])
    assert [block_with(text, rules).kind for text in texts] == ["header", "menu", "advert", "other", "content"]


def test_a_block_is_found_by_its_nodes_on_an_unseen_page(pages):
    rules = learn_rules(pages[:2])
    [menu] = [shown for shown in blocks_on(pages[2], rules) if shown.block.kind == "menu"]
    assert ["".join(pages[2].nodes[at].itertext()) for at in menu.node_ids] == ["Общество", "Спорт", "Культура"]


def test_a_flip_changes_the_other_pages_and_a_second_one_undoes_it(pages):
    rules = learn_rules(pages[:2])
    menu = block_with("Спорт", rules).id
    assert "Спорт" in clean(pages[2], rules.flipped(menu)).text
    assert clean(pages[2], rules.flipped(menu).flipped(menu)) == clean(pages[2], rules)


def test_a_line_repeated_inside_the_story_can_go_alone(pages):
    rules = learn_rules(pages[:2])
    text = clean(pages[2], rules.decided(block_with("Расскажите", rules).id, "advert")).text
    assert "Расскажите" not in text
    assert all(paragraph in text for paragraph in pages[2].story)


def test_a_headline_in_the_sites_header_can_be_taken_back_without_the_header(pages):
    def moved(page):
        headline = page.markup[page.markup.index("<h1>") : page.markup.index("</h1>") + len("</h1>")]
        return Page(page.markup.replace(headline, "").replace("</header>", f"{headline}</header>"), page.url)

    *shown, unseen = map(moved, pages)
    rules = learn_rules(shown)
    text = clean(unseen, rules.decided(block_with("Главное", rules).id, "content")).text
    assert "Главное: кухня" in text
    assert "Издаётся" not in text


def test_rules_stored_by_the_first_release_still_find_their_blocks(pages):
    stored = b'{"blocks":[{"id":"1d93080d512d","kind":"content","sample":"","pages":2,"is_whole":true,"by_user":true}]}'
    assert "Спорт" in clean(pages[0], msgspec.json.decode(stored, type=SiteRules)).text


def test_the_users_word_survives_storing_and_more_pages(pages):
    rules = learn_rules(pages[:2])
    stored = msgspec.json.encode(rules.flipped(block_with("©", rules).id))
    refined = learn_rules(pages, msgspec.json.decode(stored, type=SiteRules))
    assert refined.pages == 3
    assert "©" in clean(pages[2], refined).text


def test_a_page_of_another_template_keeps_its_text(pages, write):
    post = write("кухня").replace("\n", " ")
    assert post in clean(Page(f'<div class="forum"><p>{post}</p></div>'), learn_rules(pages)).text


def test_variants_of_one_page_give_rules_that_keep_their_shared_text(pages):
    rules = learn_rules([pages[0], Page(pages[0].markup.replace("Главное", "Срочно"))])
    assert block_with("Спорт", rules).kind == "menu"
    assert all(paragraph in clean(pages[0], rules).text for paragraph in pages[0].story)


def test_one_page_or_its_copy_is_too_few(pages):
    with pytest.raises(GidError, match="two different pages"):
        learn_rules([pages[0], Page(pages[0].markup)])


def test_an_unknown_block_cannot_be_flipped():
    with pytest.raises(GidError, match="no longer have this block"):
        SiteRules().flipped("gone")
