"""One spec on a sample of pages: what it finds there, and what else might be each field."""

from collections.abc import Sequence
from functools import cache

from extraction.pages.page import Page
from extraction.repair.candidates import Candidates
from extraction.repair.finding import Guess, Scored, assign, beside, scored, texts_of
from extraction.repair.memory import matches, surveys_of
from extraction.repair.survey import Group
from extraction.specs.format import Field, Spec

_PAGES_TO_SHOW_TEMPLATE = 3
_VARIES = 1.0  # added to the log-odds of a candidate that changes from page to page, as the field did


class Inquiry:
    """A page is named by its place in `surveys`. Only a page that is asked about is searched."""

    def __init__(self, spec: Spec, pages: Sequence[Page]) -> None:
        self.spec = spec
        self.surveys = surveys_of(pages)
        self.current = matches(spec, self.surveys)
        self._candidates = cache(lambda page: Candidates(self.surveys[page]))
        self._texts = cache(lambda page: frozenset(piece.text for piece in self.surveys[page].pieces))
        self._shows_template = len({survey.page.title for survey in self.surveys}) >= _PAGES_TO_SHOW_TEMPLATE
        self._options: dict[tuple[str, int], Scored] = {}

    def guesses(self, fields: Sequence[Field], page: int) -> dict[str, Guess]:
        """The other fields keep the places that they have."""
        options = {field.name: self.options(field, page) for field in fields}
        taken = [groups[page] for name, groups in self.current.items() if name not in options]
        columns = {field.name for field in fields if field.in_row}
        sound = [self.current[it.name][page] for it in self.spec.fields if it.in_row and it.name not in options]
        if len(column := max(sound, key=len, default=())) > 1:
            options |= {name: beside(column, options[name]) for name in columns}
            columns = set()
        return assign(options, taken, columns)

    def options(self, field: Field, page: int) -> Scored:
        if (field.name, page) not in self._options:
            current = self.current[field.name][page]
            options = scored(field, self._candidates(page), current)
            if field.memory and field.memory.varies and self._shows_template:
                options = [(it, score + _VARIES) for it, score in options if it is current or not self._is_template(it)]
            self._options[field.name, page] = options
        return self._options[field.name, page]

    def _is_template(self, group: Group) -> bool:
        """Words that every page has. A number may be on all of them by chance."""
        texts = texts_of(group)
        is_everywhere = all(self._texts(page).issuperset(texts) for page in range(len(self.surveys)))
        return is_everywhere and not any(map(str.isdigit, texts[0]))
