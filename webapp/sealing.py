"""Secrets at rest. The key comes from the installation's secret key, so a leaked database alone opens none."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from extraction.messages import GidError, say

SEALED_PREFIX = "sealed"  # the name of a model field that holds one must begin so, or a restore leaves it unreadable


def seal(secret: bytes) -> str:
    return _cipher().encrypt(secret).decode()


def unseal(sealed: str) -> bytes:
    try:
        return _cipher().decrypt(sealed)
    except InvalidToken:
        raise GidError(say("A stored secret cannot be read because the secret key changed. Enter it again.")) from None


def resealed(sealed: str, old_key: str) -> str:
    """What another installation sealed, as this one would. What its key does not open stays as it is."""
    try:
        return seal(_cipher(old_key).decrypt(sealed))
    except InvalidToken:
        return sealed


def _cipher(key: str | None = None) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("gid.sealing", "key", key, algorithm="sha256").digest()))
