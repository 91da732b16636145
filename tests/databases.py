"""Databases for tests, filled and exported without the drivers that are being tested."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

_INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
PROGRAMS = _INITDB and Path(_INITDB).resolve().parent
PASSWORD = "Hunter2@Xyzzy/Plugh?#:&é"
SECRETS = ["Hunter2", "Xyzzy", "Plugh"]  # whichever way it is cut or encoded, one of these is left

PAYMENTS = (
    "create table payments (payer text, payee text, amount numeric(12, 2), booked_at {time}, status text)"
)


def leaks(*texts):
    return [secret for secret in SECRETS for text in texts if secret.casefold() in str(text).casefold()]


def paid(database, *rows):
    values = (", ".join("null" if cell is None else f"'{cell}'" for cell in row) for row in rows)
    database.run(f"insert into payments values ({'), ('.join(values)})")


def january(database, time="timestamp"):
    """Thirty payments among seven accounts, one a day. Returns them."""
    rows = [
        (f"a{n % 7}", f"a{(3 * n + 1) % 7}", 10.5 * n, f"2025-01-{n:02} 10:00:00", "booked")
        for n in range(1, 31)
    ]
    database.run(PAYMENTS.format(time=time))
    paid(database, *rows)
    return rows


@dataclass(frozen=True)
class SQLite:
    path: Path

    @property
    def url(self):
        return f"sqlite:///{self.path}"

    def run(self, sql):
        with closing(sqlite3.connect(self.path)) as connection:
            connection.executescript(sql)

    def dump(self):
        return self.path.read_bytes(), sorted(self.path.parent.iterdir())


@dataclass(frozen=True)
class Postgres:
    """Its one user may do anything, so only the connection keeps a query from writing."""

    port: int

    @property
    def public(self):
        return f"postgresql://ann@127.0.0.1:{self.port}/postgres"

    @property
    def url(self):
        return self.public.replace("@", f":{quote(PASSWORD, safe='')}@")

    def run(self, sql):
        return self._client("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", input=sql)

    def dump(self):
        lines = self._client("pg_dump").splitlines()
        return [line for line in lines if not line.startswith(("\\restrict", "\\unrestrict"))]

    def _client(self, program, *arguments, input=None):
        command = [PROGRAMS / program, *arguments, self.url]
        return subprocess.run(
            command, input=input, stdout=subprocess.PIPE, encoding="utf-8", check=True
        ).stdout


@contextmanager
def postgres_server():
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:

        def call(program, *arguments):
            subprocess.run([PROGRAMS / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        Path(folder, "password").write_text(PASSWORD, "utf-8")
        for path in (folder, Path(folder, "password")) if user else ():
            shutil.chown(path, user)
        call(
            "initdb",
            "-N",
            "-U",
            "ann",
            "-A",
            "scram-sha-256",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--locale=C",
        )
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        options = f"-F -h 127.0.0.1 -p {port} -k '' -c timezone=Europe/Berlin"
        call("pg_ctl", "start", "-t", "300", "-l", "log", "-o", options)
        try:
            yield Postgres(port)
        finally:
            call("pg_ctl", "stop", "-t", "300", "-m", "immediate")
