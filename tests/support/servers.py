"""A program that listens on loopback for as long as a block lasts."""

import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress


@contextmanager
def listening(command, port):
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process,
    ):
        try:
            while not _answers(port):
                if process.poll() is not None:
                    log.seek(0)
                    raise RuntimeError(f"{command[0]} ended: {log.read().decode()}")
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


def _answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
