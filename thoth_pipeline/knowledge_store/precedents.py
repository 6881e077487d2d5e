"""Questions that a review answered, with what the answer read. Review writes them."""

from pathlib import Path

from thoth_pipeline.knowledge_store.files import JSON, read_folder
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.documents import Version1, read_json
from thoth_pipeline.project.folder import Project


class Precedent(Record):
    """Names are display names as they were then: the warehouse may have dropped one since."""

    format_version: Version1 = 1
    session: str
    asked: str
    question: str
    """The question as it was rewritten and approved. `asked` is how it was first typed."""
    tables: tuple[str, ...]
    outputs: tuple[str, ...]
    """The promoted columns."""
    columns: tuple[str, ...]
    """Every column that the final SQL reads."""
    retired: bool = False
    """A reviewer said that its SQL is no longer a good example."""


def precedents_dir(project: Project, connection_name: str) -> Path:
    """Its modification time changes whenever a precedent does."""
    return project.annotations_dir(connection_name) / "precedents"


def list_precedents(project: Project, connection_name: str) -> list[Precedent]:
    """Oldest first. They are only hints, so a damaged one is passed over."""
    folder = precedents_dir(project, connection_name)
    return list(read_folder(folder, JSON, lambda path: read_json(path, Precedent)).items.values())
