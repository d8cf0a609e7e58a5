import json

import pytest


@pytest.fixture
def jsonl(tmp_path):
    def save(name, documents):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps({"source": f"{name}-{at}", **it}) + "\n" for at, it in enumerate(documents)))
        return path

    return save


def test_clean_goes_on_after_a_missing_file(gid, jsonl, news_page):
    pages = [news_page("погода"), news_page("кухня")]
    result = gid("clean", "missing.html", jsonl("page", [{"html": page.markup, "url": page.url} for page in pages]))
    failed, first, _ = result.lines
    assert (result.exit_code, "error" in failed) == (1, True)
    assert (first["source"], first["title"]) == ("page-0", "Главное: погода")
    assert pages[0].story[0] in first["text"]
    assert "Спорт" not in first["text"]


def test_summarize_gives_as_many_sentences_as_asked(gid, jsonl, write):
    texts = [write("погода", "кухня") for _ in range(4)]
    train = jsonl("train", [{"text": text, "summary": text.split("\n")[0]} for text in texts])
    [line] = gid("summarize", "--sentences", 2, "--train", train, "-", stdin=write("футбол", "кухня")).lines
    assert line["summary"].count(".") == 2


def test_the_supervised_method_without_examples_is_a_wrong_call(gid):
    result = gid("summarize", "--method", "supervised", "-", stdin="Текст.")
    assert (result.exit_code, "--train" in result.stderr) == (2, True)


def test_topics_are_learned_or_found(gid, jsonl, write):
    subjects = ["погода", "кухня"] * 3
    train = jsonl("train", [{"text": write(subject), "label": subject} for subject in subjects])
    documents = jsonl("doc", [{"text": write(subject)} for subject in subjects])
    taught = gid("topics", "--train", train, documents)
    assert [line["topic"] for line in taught.lines] == subjects
    assert "F1 1.00" in taught.stderr
    found = [line["topic"] for line in gid("topics", documents).lines]
    assert found == found[:2] * 3
    assert found[0] != found[1]


def test_training_documents_without_labels_get_a_message(gid, jsonl, write):
    documents = jsonl("doc", [{"text": write("погода")}])
    result = gid("topics", "--train", documents, documents)
    assert (result.exit_code, "at least two topics" in result.stderr) == (1, True)


def test_rank_puts_the_best_first(gid, jsonl, write):
    candidates = jsonl("doc", [{"text": write("футбол")}, {"text": write("кухня")}])
    lines = gid("rank", "--liked", jsonl("liked", [{"text": write("кухня")}]), candidates).lines
    assert [line["source"] for line in lines] == ["doc-1", "doc-0"]
