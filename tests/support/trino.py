"""A throwaway Trino server on loopback, with two catalogs that keep their tables in memory."""

import json
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import urlopen

import trino

from tests.support.postgres import free_port
from tests.support.servers import listening

INSTALLED = Path(__file__).parents[2] / ".venv-trino"  # by .ci/run
JAVA, SERVER = INSTALLED / "bin" / "java", INSTALLED / "opt" / "trino-server"
CATALOGS = ("lake", "mart")
SMALL_AND_QUICK = ("-Xmx768m", "-XX:TieredStopAtLevel=1", "-Xshare:auto", "-XX:+UseSerialGC")
CONFIG = """
coordinator=true
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port={port}
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:{port}
plugin.dir={folder}/plugin
catalog.config-dir={folder}/catalog
task.concurrency=2
"""


@contextmanager
def trino_server():
    """The URL of a new server, without a catalog."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="thoth-trino-") as name:
        folder = Path(name)
        for each in ("plugin", "catalog"):
            (folder / each).mkdir()
        (folder / "plugin" / "memory").symlink_to(SERVER / "plugin" / "memory")  # all take long
        for catalog in CATALOGS:
            (folder / "catalog" / f"{catalog}.properties").write_text("connector.name=memory")
        (folder / "config").write_text(CONFIG.format(port=port, folder=folder))
        options = f"-Dconfig={folder}/config", "-Djdk.attach.allowAttachSelf=true"
        main = "-cp", f"{SERVER}/lib/*", "io.trino.server.TrinoServer"
        with listening([JAVA, *SMALL_AND_QUICK, *options, *main], port):
            while _is_starting(port) or not _has_a_node(port):
                time.sleep(0.2)
            yield f"trino://ada@127.0.0.1:{port}"


def _is_starting(port):
    with urlopen(f"http://127.0.0.1:{port}/v1/info") as answer:
        return json.load(answer)["starting"]


def _has_a_node(port):
    """For some seconds after its start, it has not yet found itself as the node of its catalogs."""
    with closing(trino.dbapi.connect("127.0.0.1", port, "ada")) as db:
        try:
            for catalog in CATALOGS:
                db.cursor().execute(f"CREATE TABLE {catalog}.default.t AS SELECT 1 AS n").fetchall()
                db.cursor().execute(f"DROP TABLE {catalog}.default.t").fetchall()
        except trino.exceptions.TrinoQueryError as error:
            if error.error_name != "NO_NODES_AVAILABLE":
                raise
            return False
    return True
