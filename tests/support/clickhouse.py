"""ClickHouse's own engine, chdb, behind as much of its HTTP interface as the driver uses.

Unlike a real server, it has one user and holds a result whole before sending it.
Run as a program, by the Python that has chdb, this file is the server.
"""

import re
import ssl
import sys
import tempfile
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TRANSPORT = {"client_protocol_version", "database", "query", "query_id", "wait_end_of_query"}


@contextmanager
def clickhouse_server(tls=""):
    from tests.support.postgres import free_port
    from tests.support.projects import PROGRAMS
    from tests.support.servers import listening

    port = free_port()
    with (
        tempfile.TemporaryDirectory(prefix="thoth-clickhouse-") as folder,
        listening([PROGRAMS / "python", "-P", __file__, folder, port, tls], port),
    ):
        yield f"clickhouse://default@127.0.0.1:{port}"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        given = dict(parse_qsl(urlsplit(self.path).query))
        sql = given.get("query", "") + self.rfile.read(int(self.headers["Content-Length"])).decode()
        if killed := re.match(r"KILL QUERY WHERE query_id = '(.*)'", sql):
            for db in filter(None, [running.get(killed[1])]):
                db.interrupt()
            return self.reply(200, b"")
        with closing(chdb.connect(folder)) as db:
            running[given.get("query_id")] = db
            try:
                self.reply(200, self.run(db, sql, given))
            except Exception as error:
                code = re.search(r"Code: (\d+)", str(error))
                self.reply(500, str(error).encode(), code[1] if code else "394")
            finally:
                running.pop(given.get("query_id"), None)

    do_GET = do_POST  # noqa: N815

    def run(self, db, sql, given):
        if "database" in given:
            db.query(f"USE `{given['database']}`")
        settings = {name: value for name, value in given.items() if name not in TRANSPORT}
        if settings:
            db.query("SET " + ", ".join(f"{name} = '{text}'" for name, text in settings.items()))
        sql, wanted = re.fullmatch(r"(?s)(.*?)(?:\s+FORMAT (\w+))?", sql).groups()
        return db.query(sql, wanted or "TabSeparated").bytes()

    def reply(self, status, body, code=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if code:
            self.send_header("X-ClickHouse-Exception-Code", code)
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    import chdb

    folder, port, tls = sys.argv[1:]
    running, kept_open = {}, chdb.connect(folder)
    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    if tls:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(f"{tls}/server.pem", f"{tls}/server.key")
        server.socket = context.wrap_socket(server.socket, server_side=True)
    server.serve_forever()
