"""`tht scan` beside DataHub's profiler, on the same TPC-H database in PostgreSQL.

    python -m benchmarks.datahub ENVIRONMENT [--scale 0.5]

ENVIRONMENT is a virtual environment of its own that holds `acryl-datahub[postgres]`. DataHub
profiles with its default settings, which count every row and find no joins, and writes to a file.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks import tpch
from benchmarks.harness import report, run
from benchmarks.scan import measured, median_scan, scan
from tests.support.postgres import create_database, postgres_server

# Not `datahub ingest`, which also asks the internet for newer releases.
INGEST = """
import json, sys
from datahub.ingestion.run.pipeline import Pipeline
pipeline = Pipeline.create(json.loads(sys.argv[1]))
pipeline.run()
pipeline.raise_from_status()
"""


def profile_with_datahub(python, url):
    """Its seconds, its peak gigabytes, and how many columns it counted."""
    address = urlsplit(url)
    source = {
        "host_port": f"{address.hostname}:{address.port}",
        "username": address.username,
        "database": address.path[1:],
        "profiling": {"enabled": True},
    }
    recipe = {
        "source": {"type": "postgres", "config": source},
        "sink": {"type": "file", "config": {"filename": "events.json"}},
    }
    with tempfile.TemporaryDirectory() as folder:
        cost = measured(python, "-c", INGEST, json.dumps(recipe), cwd=folder)
        events = json.loads(Path(folder, "events.json").read_bytes())
    profiles = (e["aspect"]["json"] for e in events if e.get("aspectName") == "datasetProfile")
    return *cost, sum("uniqueCount" in c for each in profiles for c in each["fieldProfiles"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path)
    parser.add_argument("--scale", type=float, default=0.5)
    given = parser.parse_args()
    python = given.environment.absolute() / "bin" / "python"
    os.environ["DATAHUB_TELEMETRY_ENABLED"] = "false"
    asking = "from importlib.metadata import version; print(version('acryl-datahub'))"
    release = run(python, "-c", asking).strip()
    with postgres_server() as server:
        tpch.load(url := create_database(server), given.scale)
        theirs, gigabytes, columns = profile_with_datahub(python, url)
        report(f"TPC-H {given.scale:g} in PostgreSQL: DataHub {release}", theirs, "s")
        report("  columns that it counted", columns, at_least=tpch.COLUMN_COUNT)
        report("  peak memory", gigabytes, "GB")
        for name, ours in {"scan": median_scan(url), "scan --exact": scan(url, "--exact")}.items():
            report(f"  tht {name}", ours.seconds, "s")
            report("    times faster", theirs / ours.seconds, "x", at_least=2)
            report("    peak memory", ours.gigabytes, "GB")


if __name__ == "__main__":
    main()
