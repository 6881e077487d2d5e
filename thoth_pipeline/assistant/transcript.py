"""The conversation with the model, saved after every step so that a run can resume anywhere."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ToolCallPart,
    ToolReturnPart,
)

from thoth_pipeline.project.documents import Version1, read_json


class Transcript(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format_version: Version1 = 1
    messages: list[ModelMessage] = Field(default_factory=list)
    unsent: list[ModelRequestPart] = Field(default_factory=list)
    """Tool results and a person's words, for the next request."""
    gate: str | None = None
    """The gate that the next unanswered call opened. A resumed run waits for it again."""
    steps: int = 0
    tokens: int = 0
    """Both since the budget was last granted."""

    @property
    def next_call(self) -> ToolCallPart | None:
        """Calls are answered in order. Counted, because local servers repeat their ids."""
        last = self.messages[-1] if self.messages else None
        calls = last.tool_calls if isinstance(last, ModelResponse) else []
        answered = sum(isinstance(part, ToolReturnPart) for part in self.unsent)
        return calls[answered] if answered < len(calls) else None

    def next_request(self) -> ModelRequest:
        """Providers want a call's result before anything else."""
        return ModelRequest(sorted(self.unsent, key=lambda p: not isinstance(p, ToolReturnPart)))

    def start_over(self, opening: ModelRequestPart) -> None:
        """All that was decided is in the session, which the model reads again."""
        words = [part for part in self.unsent if not isinstance(part, ToolReturnPart)]
        self.messages, self.unsent = [], [opening, *words]

    def add_exchange(self, request: ModelRequest, response: ModelResponse) -> None:
        self.messages += [request, response]
        self.unsent = []
        self.steps += 1
        self.tokens += response.usage.total_tokens


def read_transcript(path: Path) -> Transcript:
    return read_json(path, Transcript) if path.exists() else Transcript()
