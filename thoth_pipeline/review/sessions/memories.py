"""One thing that a finished session left behind for later questions."""

from datetime import datetime
from typing import Literal

from thoth_pipeline.review.sessions.ledger import Choice, Stored

MemoryKind = Literal["clarification", "value", "formula", "sql"]


class Memory(Stored):
    id: str
    session: str
    question: str
    """The question that it helped to answer."""
    kind: MemoryKind
    subject: str
    detail: str
    score: float | None = None
    """How much its question is like the one at hand, from 0 to 1."""
    differences: tuple[str, ...] = ()
    """The words in which its question differs from the one at hand."""
    decided_at: datetime | None = None

    @property
    def choice(self) -> Choice:
        return Choice(type=self.kind, subject=self.subject, detail=self.detail)

    @property
    def origin(self) -> str:
        how = f"It differs: {'; '.join(self.differences)}." if self.differences else ""
        return f"From the question: {self.question} (similarity {self.score}). {how}".strip()

    @property
    def summary(self) -> str:
        return f"The approved SQL of: {self.question}" if self.kind == "sql" else self.choice.words
