"""What became of one page."""

from dataclasses import dataclass, field
from typing import Literal

from extraction.fetching.plan import Stop
from extraction.fetching.response import Validators
from extraction.messages import Message, say
from extraction.pages.page import Page, Via
from extraction.specs.apply import Row

State = Literal["extracted", "empty", "blocked", "disallowed", "failed"]


@dataclass(slots=True)
class Visit:
    url: str  # as it was asked for
    state: State
    reason: Message | None = None  # for every state but "extracted"
    page: Page | None = None
    rows: list[Row] = field(default_factory=list)  # if `trusted_on`, their elements may be of a trimmed copy
    row_pages: list[Page] = field(default_factory=list)  # for each row; all are `page` unless the browser paged
    item_urls: list[str | None] = field(default_factory=list)  # for each row
    next_url: str | None = None
    stop: Stop | None = None  # why paging in the browser ended
    via: Via = "http"
    why: Message = field(default_factory=lambda: say("The page was not fetched."))  # why it went that way
    trusted_on: str | None = None  # the shape that excused it from the browser: redo it if that gets distrusted
    validators: Validators | None = None  # keep them with the page, for the next run's conditional request
    retryable: bool = False

    @property
    def texts(self) -> list[tuple[object, ...]]:
        """Everything that was read, in a form that can be compared."""
        rows = zip(self.rows, self.item_urls, strict=True)
        return [(*(tuple(cell.texts) for cell in row.values()), link) for row, link in rows]
