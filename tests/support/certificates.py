"""A certificate for a server on loopback, and two authorities, of which one has signed it."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

NEW = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
AUTHORITY = "-addext keyUsage=keyCertSign"
SERVER = (
    "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
)


@contextmanager
def certificates():
    """A folder with ca.pem, stranger.pem, and server.pem and server.key for 127.0.0.1 alone."""
    with tempfile.TemporaryDirectory(prefix="thoth-tls-") as folder:
        for name, kind in (("ca", AUTHORITY), ("stranger", AUTHORITY), ("server", SERVER)):
            command = f"{NEW} -subj /CN={name} -out {name}.pem -keyout {name}.key {kind}"
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        yield Path(folder)
