"""The unit that a label gives to the bare numbers under it: «Давление, мм рт. ст.»."""

from datetime import UTC, datetime
from functools import lru_cache

from extraction.domain.layout import Layout
from extraction.domain.reading import read_statements
from extraction.pages.page import Page
from extraction.values.reading import is_bare, read_value
from extraction.values.types import Kind, ValueType
from extraction.values.units import known_unit

PAGES_KEPT = 16  # every click in the annotator asks again


def label_unit(page: Page, first_text: str, wanted_unit: str) -> str:
    """For a field with this first text on the page. Empty unless the label's unit converts to the wanted one."""
    if not (is_bare(first_text) and known_unit(wanted_unit)):
        return ""
    wanted, now = ValueType(Kind.QUANTITY, wanted_unit), datetime.now(UTC)
    stated = {unit for text, unit in _labelled(page) if text == first_text}
    units = [unit for unit in stated if read_value([f"1 {unit}"], wanted, now).value is not None]
    return units[0] if len(units) == 1 else ""


@lru_cache(PAGES_KEPT)
def _labelled(page: Page) -> list[tuple[str, str]]:
    return [(it.values[0], it.label.unit) for it in read_statements([Layout(page)])[0] if it.label.unit]
