"""`assistant`: the model that drives a session. Without one, nothing is sent to any model."""

from typing import Self

from pydantic import PositiveFloat, PositiveInt, SecretStr, model_validator

from thoth_pipeline.project.documents import Document

PROVIDERS = ("anthropic", "openai")


class AssistantSettings(Document):
    model: str | None = None
    """`anthropic:<name>` or `openai:<name>`; with `base_url`, the name that its server uses."""
    base_url: str | None = None
    """A compatible server, such as `http://127.0.0.1:8080/v1`."""
    api_key: SecretStr | None = None
    """Such as `${MY_KEY}`. Without `base_url`, `ANTHROPIC_API_KEY` or `OPENAI_API_KEY`."""
    max_steps: PositiveInt = 120
    """Requests to the model after which it pauses. Waiting for a reviewer costs none."""
    max_tokens: PositiveInt = 3_000_000
    """Tokens, sent and received, after which it pauses. Each request sends all earlier ones."""
    timeout: PositiveFloat = 300
    """Seconds to wait for one reply of the model."""

    @property
    def provider_and_name(self) -> tuple[str, str]:
        """A local name may hold a colon of its own: `qwen3:8b`."""
        provider, _, name = (self.model or "").partition(":")
        known = provider.lower() in PROVIDERS
        return (provider.lower(), name.strip()) if known else ("openai", self.model or "")

    @model_validator(mode="after")
    def _check_model(self) -> Self:
        _, name = self.provider_and_name
        if self.model is not None and (not name or (name == self.model and not self.base_url)):
            raise ValueError(
                "write the model as anthropic:<name> or openai:<name>, or add base_url"
            )
        return self
