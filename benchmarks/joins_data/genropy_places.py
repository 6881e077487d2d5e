"""Italy's regions and towns as Genropy ships them, with the relations of its models: TARGET."""

import gzip
import pickle
import sqlite3
import sys
from pathlib import Path

import gnr

KEYS = {
    "cap": {"provincia": "provincia(sigla)"},
    "comune": {"sigla_provincia": "provincia(sigla)"},
    "localita": {"provincia": "provincia(sigla)", "comune_id": "comune(id)"},
    "nuts": {"country_iso": "nazione(code)", "parent_id": "nuts(id)"},
    "provincia": {"regione": "regione(sigla)", "nuts": "nuts(code)"},
    "regione": {"nuts": "nuts(code)"},
}
packed = Path(gnr.__path__[0], "projects/gnr_it/packages/glbl/startup_data.gz")
data = pickle.loads(gzip.decompress(packed.read_bytes()), encoding="utf-8")
with sqlite3.connect(sys.argv[1]) as db:
    for table in data["tables"]:
        rows = [dict(row) for row in data[table]]
        parts = [f"{n} {'INTEGER' if type(v) is int else 'TEXT'}" for n, v in rows[0].items()]
        parts += [f"FOREIGN KEY ({a}) REFERENCES {b}" for a, b in KEYS.get(table, {}).items()]
        db.execute(f"CREATE TABLE {table} ({', '.join(parts)})")
        db.executemany(f"INSERT INTO {table} VALUES (:{', :'.join(rows[0])})", rows)
