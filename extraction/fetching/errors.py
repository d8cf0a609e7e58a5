"""Why a page could not be had, as a sentence and as a state that a run can count."""

from typing import Literal

from extraction.messages import GidError, Message, say

FailedState = Literal["blocked", "disallowed", "failed"]


class FetchError(GidError):
    """`blocked`: the site refused. `disallowed`: robots.txt or the guard did. `failed`: anything else."""

    def __init__(self, message: Message, state: FailedState = "failed", *, retryable: bool = False) -> None:
        super().__init__(message)
        self.state: FailedState = state
        self.retryable = retryable


def status_error(status: int) -> FetchError:
    if status in (404, 410):
        return FetchError(say("The page does not exist (HTTP %(status)s). Check the link.", status=status))
    if status == 401:
        return sign_in_needed()
    if status == 429:
        message = say("The site says that requests come too often (HTTP 429). Slow down and try again later.")
        return FetchError(message, "blocked", retryable=True)
    if status in (403, 451):
        message = say("The site refused access (HTTP %(status)s). Save the page and upload it instead.", status=status)
        return FetchError(message, "blocked")
    if status >= 500 or status == 408:
        return FetchError(
            say("The site has a fault (HTTP %(status)s). Try again later.", status=status), retryable=True
        )
    return FetchError(say("The site sent no page (HTTP %(status)s). Check the link.", status=status))


def sign_in_needed() -> FetchError:
    return FetchError(say("The site asks to sign in. Add its cookies, or renew them if they have expired."), "blocked")


def challenge_shown() -> FetchError:
    message = say("The site shows a check for robots instead of the page. Save the page and upload it instead.")
    return FetchError(message, "blocked")


def timed_out(seconds: float) -> FetchError:
    message = say("The page did not arrive within %(seconds)s seconds. Try again later.", seconds=f"{seconds:g}")
    return FetchError(message, retryable=True)


def too_large(limit: int) -> FetchError:
    return FetchError(say("The page is larger than %(limit)s MB. Choose a smaller one.", limit=limit // 2**20))


def empty_page() -> FetchError:
    return FetchError(say("The page is empty. Check the link."))


def unreachable(host: str) -> FetchError:
    return FetchError(say("%(host)s does not answer. Check the link, or try again later.", host=host), retryable=True)
