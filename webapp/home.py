"""The data folder: the database, the secret key and the private Redis's socket live there."""

import os
import secrets
from pathlib import Path


def use_site_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"


def data_dir() -> Path:
    folder = Path(os.environ.get("GID_DATA_DIR") or "~/.gid").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def redis_socket() -> Path:
    return data_dir() / "redis.sock"


def secret_key() -> str:
    path = data_dir() / "secret-key"
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
