"""Real database servers on loopback, for tests and benchmarks. Each yields its SQLAlchemy URL."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy

from tests.harness import PATIENCE_MS, free_port, running

PASSWORD = "s3cret/word@9"
_FOLDERS = os.pathsep.join(
    [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
)
POSTGRES, MARIADB = (shutil.which(name, path=_FOLDERS) for name in ("postgres", "mariadbd"))
# Neither server runs as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "user": _USER, "cwd": "/"}


@contextmanager
def _home():
    with tempfile.TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)
        yield Path(folder)


def execute(url, *statements):
    """Run statements with full rights, and return the rows of the last."""
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as link:
        result = [link.exec_driver_sql(statement) for statement in statements][-1]
        return result.all() if result.returns_rows else None


def _ready(driver, user, port, database):
    url = sqlalchemy.URL.create(driver, user, PASSWORD, "127.0.0.1", port, database)
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        with suppress(sqlalchemy.exc.OperationalError):
            execute(url, "SELECT 1")
            return url.render_as_string(hide_password=False)
        time.sleep(0.1)
    raise TimeoutError(driver)


@contextmanager
def postgresql():
    with _home() as home:
        (home / "password").write_text(PASSWORD)
        initdb = Path(POSTGRES).resolve().with_name("initdb")
        options = [
            "-U",
            "ann",
            "-A",
            "scram-sha-256",
            "--pwfile",
            home / "password",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run([initdb, "-D", home / "data", *options], check=True, **_QUIET)
        port = free_port()
        command = [POSTGRES, "-D", home / "data", "-h", "127.0.0.1", "-p", port, "-k", home, "-F"]
        with running(command, port, **_QUIET):
            yield _ready("postgresql", "ann", port, "postgres")


@contextmanager
def mariadb():
    with _home() as home:
        (home / "start.sql").write_text("CREATE DATABASE shop;\n")
        port = free_port()
        command = [MARIADB, "--no-defaults", f"--datadir={home}", f"--socket={home}/socket", f"--port={port}"]
        command += ["--bind-address=127.0.0.1", "--skip-grant-tables", f"--init-file={home}/start.sql"]
        with running(command, port, **_QUIET):
            yield _ready("mysql+pymysql", "ann", port, "shop")
