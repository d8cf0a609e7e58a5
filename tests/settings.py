# ruff: noqa: E402 - the settings read the data folder from the environment as they are imported
import atexit
import os
import shutil
import tempfile

# A short path: it also holds a unix socket, whose name is limited to about 100 bytes.
os.environ["GID_DATA_DIR"] = tempfile.mkdtemp(prefix="gid-", dir="/tmp")
atexit.register(shutil.rmtree, os.environ["GID_DATA_DIR"], ignore_errors=True)

from webapp.settings import *  # noqa: F403
from webapp.settings import DATA_DIR, DATABASES

LANGUAGE_CODE = "en"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in real use, because jobs reach it from other threads.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
