"""A throwaway MariaDB server on loopback."""

import getpass
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

from tests.support.postgres import free_port
from tests.support.servers import listening


def mariadb_program():
    return shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def mysql_server(*options):
    """The URL of a new server's superuser, without a database name."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="thoth-mysql-") as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        install = ["--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(["mariadb-install-db", *common, *install], check=True, capture_output=True)
        address = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket"]
        quick = ["--character-set-server=utf8mb4", "--innodb-flush-log-at-trx-commit=0"]
        with listening([mariadb_program(), *common, *address, *quick, *options], port):
            yield f"mysql://root@127.0.0.1:{port}"
