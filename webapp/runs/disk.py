"""A run stops short of filling the disk, while there is still room to say so."""

import shutil
import sqlite3

from django.conf import settings
from django.db import connection

from extraction.messages import GidError, Message, say

SPARE_BYTES = 100 * 2**20
POSTGRESQL_DISK_FULL = "53100"


def require_room() -> None:
    if connection.vendor == "sqlite" and shutil.disk_usage(settings.DATA_DIR).free < SPARE_BYTES:
        raise GidError(disk_full())


def is_disk_full(error: Exception) -> bool:
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorcode", None) or getattr(cause, "sqlstate", None)
    return code in (sqlite3.SQLITE_FULL, POSTGRESQL_DISK_FULL)


def disk_full() -> Message:
    return say("The disk is full, so the run is paused. Free some space, then resume it.")
