"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def postgres_programs():
    """The folder that holds initdb, or None. Debian keeps it off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    return Path(found[-1]).parent if found[-1] else None


@contextmanager
def postgres_server(tls=None, *, copy_of=None):
    """The URL of a new server's superuser, without a database. With `tls`, it takes only that.

    With `copy_of`, the URL of another, it is that one's replica.
    """
    programs, port = postgres_programs(), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory(prefix="thoth-postgres-") as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        if user:
            shutil.chown(folder, user)
        if copy_of:
            run("pg_basebackup", "-d", copy_of, "--write-recovery-conf", "-c", "fast", "--no-sync")
        else:
            run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        if tls:
            options += " -c ssl=on"
            Path(folder, "data/pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 trust\n")
            for own, expected in (("server.pem", "server.crt"), ("server.key", "server.key")):
                copied = shutil.copy(tls / own, f"{folder}/data/{expected}")
                shutil.chown(copied, user or os.geteuid())
        run("pg_ctl", "-o", options, "-l", f"{folder}/log", "-w", "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def create_database(server):
    name = f"db_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"
