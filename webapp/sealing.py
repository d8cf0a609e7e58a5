"""Secrets at rest. The key comes from the installation's secret key, so a leaked database alone opens none."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from extraction.messages import GidError, say


def seal(secret: bytes) -> str:
    return _cipher().encrypt(secret).decode()


def unseal(sealed: str) -> bytes:
    try:
        return _cipher().decrypt(sealed)
    except InvalidToken:
        raise GidError(say("A stored secret cannot be read because the secret key changed. Enter it again.")) from None


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("gid.sealing", "key", algorithm="sha256").digest()))
