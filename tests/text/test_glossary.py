import pytest

from thoth_pipeline.text.glossary import in_english


@pytest.mark.parametrize(
    ("plural", "english"),
    [
        ("fatture", "invoice"),
        ("stipendi", "salary"),
        ("superfici", "area"),
        ("generi", "genre"),
        ("telefoni", "phone"),
        ("camere", "room"),
    ],
)
def test_a_plural_is_translated_as_its_singular(plural, english):
    assert english in in_english(plural)


def test_an_english_word_is_no_italian_plural():
    assert not in_english("ore")
