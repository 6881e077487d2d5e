"""The base of what is stored in a scan or returned by a tool."""

from functools import partial
from operator import is_

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

is_none = partial(is_, None)
"""For `exclude_if`, as is `operator.not_`. A lambda would be called from Rust for every column."""


class Record(BaseModel):
    """snake_case in Python, camelCase in JSON. Keys that another writer added are ignored."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
    )
