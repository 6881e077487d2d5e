"""What is left to spend on a warehouse whose queries are paid for."""

import time
from threading import Lock

from thoth_pipeline.project.settings.budget import BudgetSettings

GB = 10**9


class ScanBudget:
    """Shared by a scan's threads."""

    def __init__(self, settings: BudgetSettings) -> None:
        self._bytes = int(settings.scan_gb * GB)
        self._end = time.monotonic() + settings.scan_minutes * 60
        self._lock = Lock()

    @property
    def seconds(self) -> float:
        return self._end - time.monotonic()

    def reserve(self, estimate: int) -> int | None:
        """The most that the query may then bill, or None if it does not fit."""
        with self._lock:
            if estimate > self._bytes:
                return None
            self._bytes -= estimate
            return self._bytes + estimate

    def settle(self, estimate: int, billed: int) -> None:
        with self._lock:
            self._bytes += estimate - billed
