"""Profiling the fields of a struct, and the common keys of JSON, from the documents of a sample."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow as pa

from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.fields import field_name
from thoth_pipeline.model.profile import ColumnProfile, FieldProfile, Figures
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection import documents
from thoth_pipeline.privacy.verdicts import Overrides, override_of
from thoth_pipeline.profiling.column import profile_column, tally_sample
from thoth_pipeline.profiling.countable_types import LONG, TEXT, comparable, text_lengths
from thoth_pipeline.profiling.sample import Sample, spread
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.warehouse.fields import MAX_FIELDS, Steps, json_field

DOCUMENTS = 2_000
COMMON = 0.02
"""The share of documents that must have a key, of which there must also be two."""
MAX_DEPTH = 8
MAX_ITEMS = 20
"""Of one array."""
EXACT_IN_A_DOUBLE = 2**53
_UNSPELLABLE = re.compile(r'^$|["\\*]')


def with_fields(
    table: Table,
    column: Column,
    profile: ColumnProfile,
    sample: Sample,
    overrides: Overrides,
    dialect: Dialect,
) -> ColumnProfile:
    """`profile` has been screened, so it says whether the column holds documents."""
    is_cleared = override_of(table, column, overrides) is False
    texts = sample.arrays[column.name]
    if profile.personal or texts.type != TEXT or not (is_cleared or profile.free_text):
        return profile
    cells, is_whole = _cells(texts, sample.whole_cells.get(column.name, []))
    if not any(map(documents.may_be_document, cells)):
        return profile
    parsed = list(map(documents.parsed, cells))
    held, holders = _values_by_steps(parsed)
    private = [] if is_cleared else list(profile.personal_fields or ())
    if not is_cleared:  # these may be more documents than the column was judged by
        leaves = documents.leaves(parsed)
        private += documents.personal_paths(table, column.name, leaves, by_spread=True)
    if column.declared_fields:
        named = {field_name(column.name, filter(None, steps)): steps for steps in held}
        fields = {named[f.name]: f for f in column.declared_fields if f.name in named}
    else:
        common = _common(table, holders, sum(each is not None for each in parsed))
        fields = {s: json_field(column.name, s, _kind(held[s]), dialect) for s in common}
    read = replace(sample, complete=sample.complete and is_whole, block_rows=1)
    found = {}
    for steps, field in fields.items():
        statistics = _count(table, field, held[steps], len(cells), read, is_cleared)
        measured = FieldProfile(**vars(field), **statistics)
        is_private = any(documents.leads_to(tuple(filter(None, steps)), path) for path in private)
        found[field.name] = measured.withheld() if is_private else measured
    return profile.model_copy(update={"fields": tuple(found.values())})


def _cells(texts: pa.Array, whole: list[Any]) -> tuple[list[Any], bool]:
    """With as many nulls as is their share, and whether these are all of the sample."""
    if text_lengths(texts.drop_null()).max(initial=0) <= LONG:
        return spread(texts, DOCUMENTS), len(texts) < DOCUMENTS
    filled = len(texts) - texts.null_count
    return whole + [None] * (len(whole) * texts.null_count // filled), len(whole) == filled


def _values_by_steps(parsed: Sequence[Any]) -> tuple[dict[Steps, list[Any]], Counter[Steps]]:
    """And how many documents have each."""
    held, holders = defaultdict(list), Counter[Steps]()
    for document in parsed:
        own = list(_leaves(document, ()))
        holders.update(dict.fromkeys(steps for steps, _ in own).keys())
        for steps, value in own:
            held[steps].append(value)
    return held, holders


def _leaves(value: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
    if isinstance(value, dict):
        for key, member in value.items() if len(steps) < MAX_DEPTH else ():
            yield from _leaves(member, (*steps, str(key)))
    elif isinstance(value, list):
        for item in value[:MAX_ITEMS]:
            yield from _leaves(item, (*steps, None))
    elif value is not None and any(steps):
        yield steps, value


def _common(table: Table, holders: Counter[Steps], total: int) -> list[Steps]:
    """Without the members of an object whose keys are values, as in {"ada": 3, "grace": 5}."""
    keys: dict[Steps, Counter[str]] = defaultdict(Counter)
    for steps, count in holders.items():
        for at, step in enumerate(steps):
            if step is not None:
                keys[steps[:at]][step] = max(keys[steps[:at]][step], count)
    least = max(2, COMMON * total)
    values = {
        (*parent, key)
        for parent, counts in keys.items()
        for key in documents.keys_that_are_values(table, counts, least)
    }
    common = [
        steps
        for steps, count in holders.most_common()
        if count >= least
        and not any(steps[: at + 1] in values for at in range(len(steps)))
        and not any(step is not None and _UNSPELLABLE.search(step) for step in steps)
    ]
    return common[:MAX_FIELDS]


def _kind(values: Sequence[Any]) -> str:
    kinds = set(map(type, values))
    if kinds <= {int, float} and all(abs(value) < EXACT_IN_A_DOUBLE for value in values):
        return "double"
    return "boolean" if kinds == {bool} else "text"


def _count(
    table: Table, field: Column, values: list[Any], rows: int, sample: Sample, is_cleared: bool
) -> dict[str, Any]:
    """The figures of a field in an array are of its items, and otherwise of the table's rows."""
    if len(values) > rows or field.repeated:
        total = round(len(values) * sample.row_count / rows)
        sample = replace(sample, complete=False, row_count=max(total, len(values)))
    else:
        values = values + [None] * (rows - len(values))
    array = pa.array([v if v is None or isinstance(v, str) else _text(v) for v in values], TEXT)
    if field.dimension_type == "number":
        with suppress(pa.ArrowException, OverflowError, TypeError):
            array = pa.array(values)
    judged = field.model_copy(update={"name": split_name(field.name)[-1]})
    cleared = {(table.ref, judged.name): False} if is_cleared else {}
    counted = tally_sample(judged, comparable(array), sample)
    found = profile_column(table, judged, *counted, cleared, exact=sample.complete)
    return {name: getattr(found, name) for name in Figures.model_fields}


def _text(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool | int | float) else str(value)
