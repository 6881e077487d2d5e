"""A throwaway MySQL or MariaDB server on loopback."""

import getpass
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.postgres import free_port
from tests.support.servers import listening

SERVERS = {
    "mariadb": shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin"),
    # Not from the PATH, where MariaDB takes the same name. `.ci/run` installs it.
    "mysql": shutil.which("mysqld", path=Path(__file__).parents[2] / ".venv-mysql" / "bin"),
}
INSTALLERS = {
    "mariadb": ["mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"],
    "mysql": [SERVERS["mysql"], "--initialize-insecure"],
}
OWN_OPTIONS = {"mariadb": [], "mysql": ["--loose-mysqlx=OFF", "--skip-log-bin"]}
QUICK = ["--innodb-flush-log-at-trx-commit=0", "--innodb-flush-method=nosync"]


@contextmanager
def mysql_server(flavor, *options):
    """The URL of a new server's superuser, without a database name."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="thoth-mysql-") as folder:
        common = [
            "--no-defaults",
            f"--datadir={folder}/data",
            f"--user={getpass.getuser()}",
            *QUICK,
        ]
        installer, *how = INSTALLERS[flavor]
        subprocess.run([installer, *common, *how], check=True, capture_output=True)
        address = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket"]
        own = ["--character-set-server=utf8mb4", *OWN_OPTIONS[flavor], *options]
        with listening([SERVERS[flavor], *common, *address, *own], port):
            yield f"mysql://root@127.0.0.1:{port}"
