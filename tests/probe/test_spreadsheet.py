import pytest

from thoth_pipeline.probe.spreadsheet import defuse


@pytest.mark.parametrize("text", ["2020-01-01", "12 Main St", ".profile", "<b>", "-1.5", "a=b"])
def test_other_text_is_unchanged(text):
    assert defuse(text) == text


@pytest.mark.parametrize("text", ["=1", " +A1", "-1+A1", "@SUM(1)", "\uff1d1", "\tA1"])
def test_a_formula_becomes_text(text):
    assert defuse(text) == f"'{text}"
