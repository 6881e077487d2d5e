from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thoth_pipeline.profiling import streaming
from thoth_pipeline.profiling import tally as tallying
from thoth_pipeline.profiling.countable_types import as_text, comparable, text_lengths
from thoth_pipeline.profiling.tally import count_values, tally_counted

COLUMNS = {
    pa.int64(): st.integers(0, 40) | st.integers(-9999, 9999) | st.integers(-(2**63), 2**63 - 1),
    pa.string(): st.text("ab é", max_size=3) | st.integers(250, 260).map("x".__mul__),
    pa.float64(): st.floats(allow_nan=False, width=16) | st.just(float("nan")),
    pa.decimal128(6, 2): st.decimals("-0.1", "0.1", places=2) | st.decimals(-99, 99, places=2),
    pa.date32(): st.dates() | st.dates(date(1969, 12, 25), date(1970, 1, 5)),
    pa.bool_(): st.booleans(),
    pa.binary(): st.binary(max_size=2),
}


@pytest.mark.parametrize(
    ("memory", "merged"),
    [(0, 1 << 20), (1 << 20, 500), (1 << 20,) * 2],
    ids=["spilled", "split again", "held"],
)
@pytest.mark.parametrize("kind", COLUMNS, ids=str)
@settings(max_examples=12)
@given(data=st.data())
def test_a_stream_counts_as_the_whole_column_does(monkeypatch, kind, memory, merged, data):
    monkeypatch.setattr(streaming, "MEMORY_BYTES", memory)
    monkeypatch.setattr(streaming, "MERGE_BYTES", merged)
    monkeypatch.setattr(streaming, "BUCKET_BITS", 2)
    monkeypatch.setattr(streaming, "TELLING_ROWS", 5)
    monkeypatch.setattr(tallying, "WORTH_SORTING", 2)
    batches = data.draw(st.lists(st.lists(st.none() | COLUMNS[kind], max_size=40), max_size=4))
    cells = [cell for batch in batches for cell in batch]
    (tally,) = streaming.count_stream(([comparable(pa.array(b, kind))] for b in batches), 1)

    truth = Counter(cell for cell in cells if cell is not None)
    assert (tally.rows, tally.nulls, tally.distinct) == (len(cells), cells.count(None), len(truth))
    assert tally.counts == sorted(truth.values(), reverse=True)[: len(tally.counts)]
    monkeypatch.setattr(tallying, "WORTH_SORTING", 1000)
    whole = count_values(comparable(pa.array(cells, kind)))
    assert tally == tally_counted(*whole, tally.rows, tally.nulls, tally.distinct)


@pytest.mark.parametrize("kind", [kind for kind in COLUMNS if kind != pa.binary()], ids=str)
@settings(max_examples=20)
@given(data=st.data(), rows=st.integers(0, 45))
def test_columns_count_together_as_each_does_alone(kind, data, rows):
    cells = st.lists(st.none() | COLUMNS[kind], min_size=rows, max_size=rows)
    columns = [[*data.draw(cells), data.draw(COLUMNS[kind])] for _ in range(3)]
    arrays = [comparable(pa.array(column, kind)) for column in columns]
    for array, tally in zip(arrays, tallying.tally_together(arrays), strict=True):
        values, counts = count_values(array)
        assert tally == tally_counted(values, counts, len(array), array.null_count, len(values))


def test_a_number_column_may_widen():
    batches = [[pa.array([None])], [pa.array([1, 2])], [pa.array([2.0, 2.5])]]
    (tally,) = streaming.count_stream(batches, 1)
    assert (tally.distinct, tally.values[0], tally.maximum) == (3, "2", "2.5")


def test_zeros_are_one_value_and_so_are_nans():
    floats = comparable(pa.array([0.0, -0.0, float("nan"), -float("nan"), None]))
    (tally,) = streaming.count_stream([[floats]], 1)
    assert (tally.distinct, tally.nulls, tally.counts) == (2, 1, [2, 2])


def test_a_column_that_turns_into_text_is_left_to_the_engine():
    batches = [[pa.array([Decimal("1.50")])], [pa.array(["1.5", "NaN"])]]
    assert streaming.count_stream(batches, 1) == [None]


def test_long_text_shrinks_but_keeps_its_identity_and_its_length():
    texts = comparable(pa.array(["é" * 9000 + "a", "é" * 9000 + "b", "é" * 200]))
    assert texts.nbytes < 2000
    assert len(texts.unique()) == 3
    assert list(text_lengths(texts)) == [9001, 9001, 200]


def test_times_read_as_they_are_typed():
    times = [datetime(2024, 1, 5, 9, 0, 0, micro, UTC) for micro in (0, 500000)]
    assert as_text(pa.array(times)) == ["2024-01-05 09:00:00+00", "2024-01-05 09:00:00.5+00"]
