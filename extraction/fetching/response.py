"""What a server answered."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from msgspec import Struct
from multidict import MultiMapping

LONGEST_RETRY_AFTER = 3600


class Validators(Struct, frozen=True, omit_defaults=True):
    """What lets a server answer "not modified" on a repeat run."""

    etag: str = ""
    last_modified: str = ""

    def as_headers(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in headers.items() if value}


@dataclass(frozen=True, slots=True)
class Response:
    url: str  # after redirects
    status: int
    headers: MultiMapping[str]  # names match in any case
    body: bytes
    redirected: bool = False

    @property
    def mime(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def validators(self) -> Validators | None:
        found = [self.headers.get(name, "") for name in ("ETag", "Last-Modified")]
        return Validators(*found) if any(found) and all(map(str.isprintable, found)) else None

    @property
    def retry_after(self) -> float:
        text = self.headers.get("Retry-After", "").strip()
        try:
            seconds = int(text) if text.isdigit() else (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return 0
        return min(max(seconds, 0), LONGEST_RETRY_AFTER)
