"""The project that the definitions serve, and what every asset does with it."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project

REUSE_TAG = "thoth/reuse"
"""On a run that reports what is already on disk, and asks the warehouse only for what is not."""


class ThothProject(dg.ConfigurableResource):  # type: ignore[type-arg]
    """A project folder. Its thoth.yaml is read anew for every step and every tick."""

    config_path: str

    def load(self) -> Project:
        return Project.load(self.config_path)


def reuses(context: dg.AssetExecutionContext | dg.OpExecutionContext) -> bool:
    return REUSE_TAG in context.run.tags


@contextmanager
def explained() -> Iterator[None]:
    """Show a failure that the user can act on as its message, at the top of the run's page."""
    try:
        yield
    except (ThothError, OSError) as error:
        raise dg.Failure(str(error)) from None
