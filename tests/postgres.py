"""A private PostgreSQL cluster. As a script, it runs a command with GID_DATABASE_URL set to one."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path


def programs():
    """Debian and Homebrew keep the server's programs off the PATH."""
    places = ("usr/lib/postgresql/*", "opt/homebrew/opt/postgresql*", "usr/local/opt/postgresql*")
    found = [shutil.which("initdb"), *(it for place in places for it in Path("/").glob(f"{place}/bin/initdb"))]
    assert any(found), "PostgreSQL is missing: scripts/test installs it"
    return Path(next(filter(None, found))).resolve().parent


@contextlib.contextmanager
def cluster():
    """Gives its URL. It listens only on a socket in its own folder."""
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="gid-pg-", dir="/tmp") as folder:

        def run(program, *words):
            command = [programs() / program, "-D", f"{folder}/data", *words]
            subprocess.run(command, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=gid", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off")
        try:
            yield f"postgres://gid@/postgres?host={folder}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the cluster is stopped
    with cluster() as url:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "GID_DATABASE_URL": url}))
