from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from thoth_pipeline.joins.samples.codes import NULL, OPAQUE, combine, encode


def codes(*values, kind=None):
    return encode([pa.array(values, kind)])[0].tolist()


def test_an_integer_is_one_value_however_it_is_stored():
    assert codes(7, -2, None) == [7, -2, NULL]
    assert codes(7.0, -2.0, None) == codes(Decimal(7), Decimal(-2), None) == [7, -2, NULL]
    assert codes("007", "-2  ", "", "7a")[:3] == [7, -2, NULL]
    assert min(codes("-", "--2", "2-", "1" * 19, "٣")) >= OPAQUE


def test_a_date_is_its_midnight():
    midnight = datetime.fromisoformat("2024-02-29")
    assert codes(date(2024, 2, 29), None) == codes(midnight, None)
    assert codes(None, kind=pa.date32()) == [NULL]


def test_fractions_and_booleans_are_no_keys():
    assert encode([pa.array([1.5]), pa.array([True])]) == [None, None]


def test_bytes_need_not_be_text():
    assert len(set(codes(b"\xff\x00", b"\xff", b"1\xff", b"\xff\x00"))) == 3


@given(st.lists(st.text(st.characters(codec="utf8", exclude_characters=" 0"), max_size=30)))
def test_a_code_depends_on_its_text_alone(texts):
    together = codes("sliced off", *texts)[1:]
    assert together == [codes(text)[0] for text in texts]
    assert encode([pa.array(["x", *texts])[1:]])[0].tolist() == together
    assert len(set(together)) == len(set(texts))


def test_a_combination_depends_on_order_and_is_null_with_any_part():
    mixed = combine(encode([pa.array([1, 2, 1, None]), pa.array([2, 1, 2, 3])])).tolist()
    assert mixed[0] == mixed[2] != mixed[1]
    assert mixed[3] == NULL
