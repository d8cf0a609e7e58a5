"""https://core.telegram.org/bots/api"""

from typing import Any

import msgspec
from django.conf import settings
from msgspec import Struct

from extraction.messages import GidError, say
from webapp.alerts.models import Delivery
from webapp.alerts.sending import PassingError, Wording, is_passing, post_json

LONGEST_TEXT = 4096  # characters, which Telegram counts in UTF-16


class Hints(Struct):
    retry_after: int = 0


class Answer(Struct):
    ok: bool
    result: Any = None
    description: str = ""
    parameters: Hints = msgspec.field(default_factory=Hints)


def send(delivery: Delivery) -> None:
    subject, lines, url = Wording.of(delivery.notice)
    target, ending = delivery.channel.target, f"\n{url}"
    body = "\n".join([subject, *lines]).encode("utf-16-le")[: 2 * (LONGEST_TEXT - len(ending))]
    text = body.decode("utf-16-le", "ignore") + ending
    # With no parse_mode, nothing in the text is markup.
    _call(target.secret, "sendMessage", chat_id=target.address, text=text, link_preview_options={"is_disabled": True})


def only_chat(token: str) -> tuple[str, str]:
    """The id and the name of the chat that has written to the bot, so that nobody needs to look up an id."""
    updates = _call(token, "getUpdates")
    chats = {it["message"]["chat"]["id"]: it["message"]["chat"] for it in updates if "message" in it}
    if not chats:
        raise GidError(say("Write anything to your bot in Telegram, then try again."))
    names = {
        str(number): chat.get("title") or chat.get("username") or chat.get("first_name", "")
        for number, chat in chats.items()
    }
    if len(names) > 1:
        listed = ", ".join(f"{number} ({name})" for number, name in names.items())
        raise GidError(
            say("Several chats have written to the bot. Enter the number of yours: %(chats)s.", chats=listed)
        )
    return names.popitem()


def _call(token: str, method: str, **arguments: object) -> Any:
    response = post_json(f"{settings.TELEGRAM_URL}/bot{token}/{method}", msgspec.json.encode(arguments), {})
    try:
        answer = msgspec.json.decode(response.body, type=Answer)
    except msgspec.DecodeError:
        raise PassingError(say("Telegram is out of reach (HTTP %(status)s).", status=response.status)) from None
    if answer.ok:
        return answer.result
    if response.status in (401, 404):
        raise GidError(say("Telegram does not know this token. Copy it again from @BotFather."))
    refusal = say("Telegram refused: %(reason)s", reason=answer.description[:200])
    raise PassingError(refusal, answer.parameters.retry_after) if is_passing(response) else GidError(refusal)
