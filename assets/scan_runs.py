"""What a running Dagster says of its scans, in words for the terminal. Imports no Dagster."""

import time
from collections.abc import Iterator
from typing import Any

from thoth_pipeline.assets.instance import REUSE_TAG, ask, failure_message

RUNS = """query($since: Float) {
  runsOrError(filter: {pipelineName: "scan_connection", updatedAfter: $since}) {
    ... on Runs { results { id status tags { key value } } }
} }"""
FAILURES = """query($id: ID!) { logsForRun(runId: $id) { ... on EventConnection { events {
  ... on ExecutionStepFailureEvent { error { message } }
} } } }"""
OVERLAP_SECONDS = 60


class ScanRuns:
    def __init__(self, address: str) -> None:
        self.address = address
        self._since = time.time()
        self._statuses: dict[str, str] = {}

    def news(self) -> Iterator[str]:
        """A line for each scan that started or ended since the last call."""
        now = time.time()
        answer = ask(self.address, RUNS, since=self._since)
        if not answer:
            return
        self._since = max(self._since, now - OVERLAP_SECONDS)
        for run in reversed(answer["runsOrError"].get("results", [])):
            if self._statuses.get(run["id"]) != run["status"]:
                self._statuses[run["id"]] = run["status"]
                yield from self._describe(run)

    def _describe(self, run: dict[str, Any]) -> Iterator[str]:
        tags = {tag["key"]: tag["value"] for tag in run["tags"]}
        name, link = tags.get("dagster/partition"), f"{self.address}/runs/{run['id']}"
        if REUSE_TAG in tags:
            return
        if run["status"] == "STARTED":
            yield f"Scanning {name}: {link}"
        elif run["status"] == "SUCCESS":
            yield f"Scanned {name}."
        elif run["status"] == "FAILURE":
            yield f"warning: the scan of {name} failed: {self._cause(run['id']) or f'see {link}'}"

    def _cause(self, run_id: str) -> str | None:
        events = ask(self.address, FAILURES, id=run_id).get("logsForRun", {}).get("events", [])
        errors = (event["error"] for event in events if event.get("error"))
        return next((failure_message(error["message"]) for error in errors), None)
