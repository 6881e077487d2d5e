"""Where one project stands in a Dagster deployment: its asset keys, names and partitions."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg

from thoth_pipeline.assets.switches import read_switches
from thoth_pipeline.project.folder import Project

PartitionRequest = dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest


@dataclass(frozen=True)
class Namespace:
    """With the prefix `thoth`, the asset `scan` is `thoth/scan`, and its job is
    `thoth_scan_connection`. Nothing then collides with a team's own definitions."""

    config_path: Path
    prefix: tuple[str, ...]

    def project(self) -> Project:
        """Read anew for every step and every tick, so that an edit of thoth.yaml counts at once."""
        return Project.load(self.config_path)

    def key(self, asset: str) -> dg.AssetKey:
        return dg.AssetKey([*self.prefix, asset])

    def name(self, name: str) -> str:
        """Of a job, op, group, schedule or sensor, in which Dagster allows no hyphen."""
        return "_".join([*self.prefix, name]).replace("-", "__")

    def schedule(self, name: str, *, running: bool = False) -> dict[str, Any]:
        """A schedule's name and first status, which is `running` unless someone switched it."""
        name, statuses = self.name(name), dg.DefaultScheduleStatus
        running = read_switches(self.config_path.parent).get(name, running)
        return {"name": name, "default_status": statuses.RUNNING if running else statuses.STOPPED}

    def partitions(self, name: str) -> dg.DynamicPartitionsDefinition:
        return dg.DynamicPartitionsDefinition(name=self.name(name))

    def match_partitions(
        self, name: str, keys: Collection[str], instance: dg.DagsterInstance
    ) -> list[PartitionRequest]:
        """What a sensor asks for, to make those partitions exactly `keys`."""
        partitions, known = self.partitions(name), instance.get_dynamic_partitions(self.name(name))
        requests: list[PartitionRequest] = []
        if added := sorted(set(keys) - set(known)):
            requests.append(partitions.build_add_request(added))
        if removed := sorted(set(known) - set(keys)):
            requests.append(partitions.build_delete_request(removed))
        return requests
