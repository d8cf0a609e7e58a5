"""Signed as https://www.standardwebhooks.com describes, so that its libraries can check a request."""

import base64
import hmac
import secrets
import time

import msgspec

from extraction.messages import GidError, say
from webapp.alerts.models import Delivery
from webapp.alerts.sending import PassingError, Wording, is_passing, post_json

SECRET_PREFIX = "whsec_"


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def send(delivery: Delivery) -> None:
    notice, target = delivery.notice, delivery.channel.target
    body = msgspec.json.encode(
        {
            "type": "test" if notice.is_test else "values" if notice.hits else "notice",
            "timestamp": notice.created_at,
            "project": notice.project and {"id": notice.project.pk, "name": notice.project.name},
            **Wording.of(notice)._asdict(),
            "rows": notice.hits,
        }
    )
    response = post_json(target.address, body, _signed(target.secret, delivery.token.hex, body))
    if response.status // 100 == 3:
        raise GidError(say("The webhook redirects, and Gid does not follow. Enter its final address."))
    if response.status // 100 != 2:
        refusal = say("The webhook answered HTTP %(status)s.", status=response.status)
        raise PassingError(refusal, response.retry_after) if is_passing(response) else GidError(refusal)


def _signed(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    key, now = base64.b64decode(secret.removeprefix(SECRET_PREFIX)), str(int(time.time()))
    signature = base64.b64encode(hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}
