"""fakesnow's server on loopback, for Snowflake's real driver to talk to."""

import os
import tempfile
from contextlib import contextmanager
from unittest.mock import patch

from tests.support.postgres import free_port
from tests.support.projects import PROGRAMS
from tests.support.servers import listening


@contextmanager
def snowflake_server():
    """The URL of a database. The driver reads nobody's configuration and probes no cloud."""
    port = free_port()
    with (
        tempfile.TemporaryDirectory(prefix="thoth-snowflake-") as home,
        patch.dict(os.environ, SNOWFLAKE_HOME=home, SNOWFLAKE_DISABLE_PLATFORM_DETECTION="true"),
        listening([PROGRAMS / "fakesnow", "--server", "--port", port], port),
    ):
        yield f"snowflake://ada:pass-w0rd@fake/DB?host=127.0.0.1&port={port}&protocol=http"
