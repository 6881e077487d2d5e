"""`web`: who may use the review page."""

from pydantic import Field, HttpUrl, SecretStr, field_validator

from thoth_pipeline.project.documents import Document
from thoth_pipeline.project.environment import VARIABLE


class WebSettings(Document):
    reviewers: dict[str, SecretStr] = Field(default_factory=dict)
    """Each reviewer's name and credential, as `ada: ${ADA_CREDENTIAL}`. Needed off loopback."""
    url: HttpUrl | None = None
    """Where reviewers reach the page through a proxy, such as `https://thoth.example.com`."""

    @field_validator("reviewers")
    @classmethod
    def _only_variables(cls, given: dict[str, SecretStr]) -> dict[str, SecretStr]:
        for name, credential in given.items():
            if not VARIABLE.fullmatch(credential.get_secret_value()):
                raise ValueError(f"write the credential of {name} as ${{A_VARIABLE}}, not in clear")
        return given

    @field_validator("url")
    @classmethod
    def _only_an_origin(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.path != "/" or url.query or url.fragment or url.username or url.password):
            raise ValueError("give only a scheme, a host and a port")
        return url
