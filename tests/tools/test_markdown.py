from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from thoth_pipeline.tools.markdown import code, code_block, escape, table

PIECES = [*"|\\`\n\r <>[]()!a#", "<img src=x>", "![a](b)", "```"]
texts = st.lists(st.sampled_from(PIECES)).map("".join)
parser = MarkdownIt().enable("table")


@given(texts, texts)
def test_a_cell_stays_text_in_its_cell(header, cell):
    tokens = parser.parse(table([header, "b"], [[cell, "last"]]))
    cells = [token for token in tokens if token.type == "inline"]
    assert [each.content for each in cells[1::2]] == ["b", "last"]
    assert {child.type for each in cells for child in each.children} <= {"text"}


@given(texts)
def test_code_cannot_be_closed_early(text):
    assert [token.type for token in parser.parse(code_block(text))] == ["fence"]
    assert [each.type for each in parser.parseInline(code(f"x{text}"))[0].children] == [
        "code_inline"
    ]


def test_names_are_left_as_a_model_must_type_them():
    assert escape("order_id * 2 < 3 [a] C:\\temp") == "order_id * 2 < 3 [a] C:\\temp"
