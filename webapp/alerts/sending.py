"""What the channels share: a notice as plain text, and a request through the guard."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from asgiref.sync import async_to_sync

from extraction.fetching.errors import FetchError
from extraction.fetching.fetcher import Fetcher, Response
from extraction.fetching.settings import FetchSettings
from extraction.messages import GidError, Message
from webapp.alerts.models import Notice
from webapp.templatetags.gid import said

TIMEOUT_SECONDS = 10


class PassingError(GidError):
    """Worth another try, after `wait` seconds at the least. Any other GidError is final."""

    def __init__(self, message: Message, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Wording(NamedTuple):
    subject: str
    lines: list[str]
    url: str

    @classmethod
    def of(cls, notice: Notice) -> "Wording":
        subject = f"{notice.project}: {said(notice.message)}" if notice.project else said(notice.message)
        return cls(_one_line(subject), [_one_line(said(line)) for line in notice.details], notice.url)


def _one_line(text: str) -> str:
    """Scraped text can neither begin a header nor pass for a line of ours."""
    return " ".join("".join(it if it.isprintable() else " " for it in text).split())


def is_passing(response: Response) -> bool:
    return response.status >= 500 or response.status in (408, 429)


@async_to_sync
async def post_json(url: str, body: bytes, headers: Mapping[str, str]) -> Response:
    try:
        async with Fetcher(replace(FetchSettings.from_env(), timeout=TIMEOUT_SECONDS)) as fetcher:
            headers = {"Content-Type": "application/json", **headers}
            return await fetcher.request(url, "POST", headers, body, follow_redirects=False, robots=False)
    except FetchError as error:
        if error.state == "disallowed":
            raise
        raise PassingError(error.message) from error
