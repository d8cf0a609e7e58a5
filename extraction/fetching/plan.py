"""What the browser is to do with a page."""

from dataclasses import dataclass
from enum import StrEnum

from extraction.messages import Message, say
from extraction.specs.format import Paging, Step


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...] = ()
    fields: tuple[str, ...] = ()  # XPaths of what must stand still; with none, all the text must
    paging: Paging | None = None  # by button or by scroll
    records: str = ""  # with paging: the XPath of the list's records
    stays: bool = False  # no other address is opened, wherever the page's scripts and frames lead

    @property
    def acts(self) -> bool:
        return bool(self.steps or self.paging)


class Stop(StrEnum):
    """Why paging ended."""

    LAST_PAGE = "last_page"
    NO_NEW_ROWS = "no_new_rows"
    REPEATED_URL = "repeated_url"
    CAP = "cap"

    @property
    def message(self) -> Message:
        return {
            Stop.LAST_PAGE: say("Paging reached the last page."),
            Stop.NO_NEW_ROWS: say("Paging stopped: the next page brought no new rows."),
            Stop.REPEATED_URL: say("Paging stopped: the next link leads to a page that was already read."),
            Stop.CAP: say("Paging stopped at its limit of pages. Raise the limit to get more."),
        }[self]
