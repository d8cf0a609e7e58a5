"""A search service's reply as typed data, or a sentence on why there is none."""

from typing import TypeVar

import msgspec

from extraction.fetching.response import Response
from extraction.messages import GidError, say

Reply = TypeVar("Reply")


def read_reply(response: Response, shape: type[Reply]) -> Reply:
    if response.status == 429:
        raise too_often()
    if response.status != 200:
        message = say(
            "The search service answered HTTP %(status)s. Check its address or try later.", status=response.status
        )
        raise GidError(message)
    try:
        return msgspec.json.decode(response.body, type=shape)
    except ValueError as error:
        raise unreadable() from error


def too_often() -> GidError:
    return GidError(say("The search service's limit of queries is used up. Try again later."))


def unreadable() -> GidError:
    return GidError(say("The search service's answer cannot be read. Check its address."))
