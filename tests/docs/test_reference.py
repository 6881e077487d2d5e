import re

import pytest

from docs import generate
from tests.docs.pages import ROOT


@pytest.mark.parametrize("write", generate.PAGES, ids=lambda write: write.__name__)
def test_the_reference_is_current_and_describes_everything(write):
    stored = (generate.FOLDER / f"{write.__name__}.md").read_text()
    assert stored == write(), "Run `make docs`."


def test_a_nested_field_without_a_description_is_named():
    inner = {"type": "object", "properties": {"size": {"type": "integer"}}}
    boxes = {"type": "array", "items": inner, "description": "Some."}
    with pytest.raises(ValueError, match=re.escape("boxes[].size has no description")):
        generate.fields("Key", {"properties": {"boxes": boxes}})


def test_every_environment_variable_is_listed():
    sources = [*ROOT.glob("thoth_pipeline/**/*.py"), *ROOT.glob("assets/*.py")]
    read = {name for file in sources for name in re.findall(r'"(THOTH_\w+)"', file.read_text())}
    assert read == set(generate.VARIABLES)
