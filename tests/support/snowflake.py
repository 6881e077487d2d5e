"""fakesnow's server on loopback, for Snowflake's real driver to talk to.

Run as a program, by the Python that has fakesnow, this file is the server.
"""

import json
import os
import sys
import tempfile
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def snowflake_server():
    """The URL of a database. The driver reads nobody's configuration and probes no cloud."""
    from tests.support.postgres import free_port
    from tests.support.projects import PROGRAMS
    from tests.support.servers import listening

    port = free_port()
    with (
        tempfile.TemporaryDirectory(prefix="thoth-snowflake-") as home,
        patch.dict(os.environ, SNOWFLAKE_HOME=home, SNOWFLAKE_DISABLE_PLATFORM_DETECTION="true"),
        listening([PROGRAMS / "python", "-P", __file__, port], port),
    ):
        yield f"snowflake://ada:pass-w0rd@fake/DB?host=127.0.0.1&port={port}&protocol=http"


async def log_in(request):
    """With the fields that version 5 of the driver insists on."""
    answer = json.loads((await login_request(request)).body)
    answer["data"] |= {"masterToken": "unused", "sessionId": 1}
    answer["data"] |= {"validityInSeconds": 3600, "masterValidityInSeconds": 14400}
    return JSONResponse(answer)


def to_ipc(table):
    """With no null inside a null timestamp, which that version refuses too."""
    for at, column in enumerate(table.columns):
        if pa.types.is_struct(column.type):
            whole = column.combine_chunks()
            parts = [part.fill_null(0) for part in whole.flatten()]
            filled = pa.StructArray.from_arrays(parts, fields=[*whole.type], mask=whole.is_null())
            table = table.set_column(at, table.field(at), filled)
    return arrow.to_ipc(table)


if __name__ == "__main__":
    import pyarrow as pa
    import uvicorn
    from fakesnow import arrow
    from fakesnow.server import JSONResponse, Route, app, login_request

    sys.modules["fakesnow.server"].to_ipc = to_ipc
    app.routes.insert(0, Route("/session/v1/login-request", log_in, methods=["POST"]))
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
