"""Arrow's values in the spelling of `value_text`, a column at a time where Arrow can."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from thoth_pipeline.warehouse.value_text import IDLE_MINUTES, IDLE_ZEROS, json_text, value_text

TIME_REWRITES = (
    (r"<value out of range: (-?)(2147483647|9223372036854775807)>", r"\1infinity"),  # DuckDB's
    (r"Z$", "+0000"),
    (r"(:\d\d(?:\.\d+)?[+-]\d\d)(\d\d)$", r"\1:\2"),
    (IDLE_ZEROS, r"\1\2\3"),
    (IDLE_MINUTES, r"\1"),
)
FEW_TIMES = 40
"""Python rewrites so many before Arrow has compiled the patterns, as it does at every call."""
SPELLED_OTHERWISE = r"[a-zA-Z]|^-?0\.0000"
"""Arrow writes 1e+11, 0E-9 and inf, and takes to an exponent later for small numbers."""


def as_text(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_string(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return column.cast(pa.string())
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        return _times(column)
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        text = column.cast(pa.string())
        if not pc.match_substring_regex(text, SPELLED_OTHERWISE).true_count:
            return text
    return pa.array([v if v is None else value_text(v) for v in as_values(column)], pa.string())


def as_values(column: pa.Array) -> list[Any]:
    """Python's own, but for what is nested or what Python cannot hold, which comes as text."""
    if pa.types.is_nested(column.type):
        return [value if value is None else json_text(value) for value in _nested(column)]
    if getattr(column.type, "unit", None) != "ns" or pa.types.is_duration(column.type):
        with suppress(ValueError, OverflowError):  # the year 0, or infinity
            return list(widened(column).to_pylist())
    return list(_times(column).to_pylist())


def _nested(column: pa.Array) -> list[Any]:
    """As lists and dicts of what `as_values` gives."""
    kind, present = column.type, column.is_valid().to_pylist()
    if not pa.types.is_nested(kind):
        return as_values(column)
    values: Iterable[Any]
    if pa.types.is_struct(kind):
        rows = zip(*map(_nested, column.flatten()), strict=True)
        values = (dict(zip(kind.names, row, strict=True)) for row in rows)
    elif pa.types.is_map(kind):
        keys, items = _nested(column.keys), _nested(column.items)
        spans = pairwise(column.offsets.to_pylist())
        values = ({value_text(keys[at]): items[at] for at in range(*span)} for span in spans)
    else:
        items_left = iter(_nested(column.flatten()))
        values = (
            list(islice(items_left, n or 0)) for n in pc.list_value_length(column).to_pylist()
        )
    return [value if there else None for value, there in zip(values, present, strict=True)]


def widened(column: pa.Array) -> pa.Array:
    """A 32-bit 0.1 as the double 0.1, and not as 0.10000000149011612."""
    return column.cast(pa.string()).cast(pa.float64()) if column.type == pa.float32() else column


def _times(column: pa.Array) -> pa.Array:
    if getattr(column.type, "tz", None):
        infinite = pc.greater_equal(pc.abs(column.view(pa.int64())), 2**63 - 1)
        if infinite.true_count:  # which no zone can shift
            plain = _times(column.view(pa.timestamp(column.type.unit)))
            return pc.if_else(infinite, plain, _times(pc.if_else(infinite, None, column)))
    text = column.cast(pa.string())
    rewrites = TIME_REWRITES[:1] if pa.types.is_date(column.type) else TIME_REWRITES
    if len(text) > FEW_TIMES or text.null_count:
        for pattern, replacement in rewrites:
            text = pc.replace_substring_regex(text, pattern, replacement)
        return text
    lines = "\n".join(text.to_pylist())
    for pattern, replacement in rewrites:
        lines = re.sub(pattern, replacement, lines, flags=re.MULTILINE)
    return pa.array(lines.splitlines(), pa.string())
