"""What wiki headers and semantic-layer sources share: open keys, and who wrote a text."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from thoth_pipeline.text.spelling import misspelled

USER = "user"
ASSISTANT = "ai"
DATABASE = "db"
_TRUST = {USER: 0, "dictionary": 1, "dbt": 2, DATABASE: 3, ASSISTANT: 5, "ktx": 5}
_OTHER_IMPORT = 4


@dataclass(frozen=True, slots=True)
class Description:
    text: str
    origin: str
    """`user`, `dictionary`, `dbt`, `db` or `ai`."""


def best_description(by_origin: Mapping[str, str | None]) -> Description | None:
    """Whatever a person wrote, wherever they wrote it, comes before an assistant's text."""
    for origin in sorted(by_origin, key=lambda origin: _TRUST.get(origin, _OTHER_IMPORT)):
        if text := (by_origin[origin] or "").strip():
            return Description(text, origin)
    return None


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def byline(origin: str | None) -> str:
    """What to show beside a text. A person's own words need nothing."""
    if origin == ASSISTANT:
        return "(written by an assistant)"
    return "" if origin in (None, USER, DATABASE) else f"(imported from {origin})"


def _by_origin(given: Any) -> Any:
    if isinstance(given, dict):
        return {str(origin).casefold(): text for origin, text in given.items() if text is not None}
    return {USER: given}


Descriptions = Annotated[dict[str, str], BeforeValidator(_by_origin)]
"""Origin to text. A bare text is a person's."""


class Entry(BaseModel):
    """Keys in any letter case. Another tool's keys are passed over; a misspelled one is refused."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, use_attribute_docstrings=True, coerce_numbers_to_str=True
    )

    mistaken: ClassVar[Mapping[str, str]] = {}
    """Keys that would change a figure if they worked, each with what to write instead."""

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = _spellings(cls)
        matched: dict[str, Any] = {}
        for key, value in given.items():
            name = known.get(typed := str(key).strip().casefold())
            if typed in cls.mistaken:
                raise ValueError(f"the key {key!r} has no effect here. {cls.mistaken[typed]}")
            if name in matched:
                raise ValueError(f"the key {name!r} is given twice")
            if name and value is not None:
                matched[name] = value
        # A newer release may have keys of its own, and its version is the thing to report.
        for key in given if matched.get("format_version", 1) == 1 else ():
            if key not in known and (meant := _near_miss(cls, str(key))) and meant not in matched:
                raise ValueError(f"unknown key {key!r}. Did you mean {meant}?")
        return matched


def key_for(model: type[Entry], typed: object) -> str:
    """The key that a spelling such as `Tags` or `connection` stands for."""
    return _spellings(model).get(str(typed).strip().casefold(), str(typed))


@cache
def _spellings(model: type[Entry]) -> dict[str, str]:
    names = [name for name, field in model.model_fields.items() if not field.exclude]
    return {name.removesuffix("s"): name for name in names} | {name: name for name in names}


@lru_cache(maxsize=1024)
def _near_miss(model: type[Entry], key: str) -> str | None:
    known, folded = _spellings(model), key.strip().casefold()
    close = [] if folded in known else misspelled(folded, known, 1, likeness=82)
    return known[close[0]] if close else None
