"""What topics are best sorted by: the full text, the summary, or both.

python -m benchmarks.topic_inputs FOLDER

FOLDER/SET/train.jsonl and test.jsonl hold documents with a `label`. The figures are accuracies.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import fmean

from extraction.pages.page import Page
from extraction.reading.article import Article
from extraction.reading.cleaning import clean
from extraction.reading.summaries import summarize
from extraction.reading.terms import Terms, terms_of
from extraction.reading.topics import sort_topics

FEW_EXAMPLES = 10
Labelled = list[tuple[dict[str, Terms], str]]


def inputs(article: Article) -> dict[str, Terms]:
    terms = terms_of(article)
    summary = terms_of(Article.from_text(summarize(article), article.title)).body
    return {
        "full text": Terms(terms.body, {}, {}, {}),
        "summary": Terms(summary, {}, {}, {}),
        "text and summary": Terms(terms.body, summary, {}, {}),
        "text, opening, title and headings": terms,
    }


def read(path: Path) -> Labelled:
    documents = [json.loads(line) for line in path.read_text().split("\n") if line]
    pages = (Page(it["html"]) if "html" in it else Page.from_text(it["text"]) for it in documents)
    return [(inputs(clean(page)), it["label"]) for page, it in zip(pages, documents, strict=True)]


def first_of_each(examples: Labelled) -> Labelled:
    seen: Counter[str] = Counter()
    first = []
    for terms, label in examples:
        seen[label] += 1
        first += [(terms, label)] if seen[label] <= FEW_EXAMPLES else []
    return first


def accuracy(name: str, train: Labelled, test: Labelled) -> float:
    labels = [[label] for _, label in train] + [[] for _ in test]
    found = sort_topics([terms[name] for terms, _ in train + test], labels).topics[len(train) :]
    return fmean(topics[:1] == (label,) for topics, (_, label) in zip(found, test, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folders = sorted(path.parent for path in parser.parse_args().folder.glob("*/train.jsonl"))
    sets = [(read(folder / "train.jsonl"), read(folder / "test.jsonl")) for folder in folders]
    for name in inputs(Article()):
        few = fmean(accuracy(name, first_of_each(train), test) for train, test in sets)
        every = fmean(accuracy(name, train, test) for train, test in sets)
        print(f"{name}: {few:.3f} with {FEW_EXAMPLES} examples a topic, {every:.3f} with all")


if __name__ == "__main__":
    main()
