"""Who is calling a tool, and what they may reach."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Self

from thoth_pipeline.project.config import ConnectionSettings
from thoth_pipeline.project.folder import Project


@dataclass(frozen=True)
class Context:
    project: Project
    caller: str = "python"
    """Named in the audit log, and as the author of what a tool writes."""
    gate_wait: float = 45
    """Seconds that a gate waits for its reviewer. Many MCP clients give up after 60."""
    cancelled: Event = field(default_factory=Event)
    """Set when the caller no longer waits for the result."""

    @property
    def connections(self) -> list[str]:
        """The names of the connections that the caller may use."""
        return list(self.project.connections)

    def limited_to(self, connections: Collection[str]) -> Self:
        """The same caller, in a project that has no other connection to reach or to suggest."""
        return self._with({name: self.project.connection(name).settings for name in connections})

    def masked(self) -> Self:
        """The same caller, from whom personal values are hidden whatever thoth.yaml says."""
        return self._with(
            {
                name: each.model_copy(
                    update={"probe": each.probe.model_copy(update={"mask_personal": True})}
                )
                for name, each in self.project.config.connections.items()
            }
        )

    def _with(self, connections: dict[str, ConnectionSettings]) -> Self:
        config = self.project.config.model_copy(update={"connections": connections})
        return replace(self, project=replace(self.project, config=config))
