"""The files that the commands are given."""

import json
import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmarks.features.prose import SUBJECTS
from benchmarks.features.tables import PRODUCT_SPEC, TABLE_SPEC
from benchmarks.features.timing import expect
from benchmarks.features.web import Publisher, fetch_settings
from tests.processes import GID

TABLE_PAGES = 10

Document = Mapping[str, object]


class Inputs:
    """Each method makes `count` of something, and gives the command's arguments for it."""

    def __init__(self, web: list[Publisher], folder: Path) -> None:
        self.web, self.shop, self.folder = web, web[0], folder
        for name, spec in ("product.json", PRODUCT_SPEC), ("table.json", TABLE_SPEC):
            (folder / name).write_text(json.dumps(spec))

    def limit(self, count: int) -> list[str]:
        return ["--limit", str(count)]

    def goods(self, count: int) -> list[str]:
        return self._saved(_page(self.shop, "product", it) for it in range(count))

    def goods_of_many_shops(self, count: int) -> list[str]:
        return self._saved(_page(self._site(it), "product", it) for it in range(count))

    def marked_goods(self, count: int) -> list[str]:
        marks = {name: [value] for name, value in self.shop.marks(0).items()}
        first = {**_page(self.shop, "product", 0), "fields": marks}
        return self._saved([first, *(_page(self.shop, "product", it) for it in range(1, count))])

    def redesigned_goods(self, count: int) -> list[str]:
        """With the spec that was learned before the redesign."""
        self.run(["learn", *self.marked_goods(8), "-o", "old.json"])
        self.shop.is_redesigned = True
        changed = self.goods(count)
        self.shop.is_redesigned = False
        return ["old.json", *changed]

    def addresses(self, count: int) -> list[str]:
        return self._saved({"source": f"{self.shop.url}/product/{it}/"} for it in range(count))

    def sections(self, count: int) -> list[str]:
        return self._saved(_page(self._site(it), "section", it) for it in range(count))

    def long_table(self, count: int) -> list[str]:
        return self._saved([{"source": "table", "html": self.shop.table(0, count)}])

    def tables(self, count: int) -> list[str]:
        pages = range(TABLE_PAGES)
        return self._saved({"source": str(it), "html": self.shop.table(it, count // TABLE_PAGES)} for it in pages)

    def articles(self, count: int) -> list[str]:
        return self._saved(_page(self._site(it), "article", it) for it in range(count))

    def long_text(self, count: int) -> list[str]:
        paragraphs = self.shop.prose.paragraphs(self.shop.chance("text", 0), 0, count)
        return self._saved([{"source": "text", "text": "\n\n".join(paragraphs)}])

    def labelled_articles(self, count: int) -> list[str]:
        numbers = range(10**4, 10**4 + max(count // 2, SUBJECTS))
        examples = ({**_page(self._site(it), "article", it), "label": str(it % SUBJECTS)} for it in numbers)
        return ["--train", *self._saved(examples, "examples"), *self.articles(count)]

    def liked_articles(self, count: int) -> list[str]:
        liked = (_page(self.shop, "article", 10**4 + it * SUBJECTS) for it in range(max(count // 4, 1)))
        return ["--liked", *self._saved(liked, "liked"), *self.articles(count)]

    def run(self, words: list[str]) -> str:
        env = {**os.environ, **fetch_settings(self.web)}
        done = subprocess.run([GID, *words], cwd=self.folder, env=env, capture_output=True, text=True, check=False)
        expect(f"The status of gid {' '.join(words)} ({done.stderr[-500:]})", done.returncode, 0)
        return done.stdout

    def _site(self, number: int) -> Publisher:
        return self.web[number % len(self.web)]

    def _saved(self, documents: Iterable[Document], stem: str = "documents") -> list[str]:
        with (self.folder / f"{stem}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(it, ensure_ascii=False) + "\n" for it in documents)
        return [f"{stem}.jsonl"]


def _page(site: Publisher, kind: str, number: int) -> Document:
    url = f"{site.url}/{kind}/{number}/"
    return {"source": url, "url": url, "html": getattr(site, kind)(number)}
