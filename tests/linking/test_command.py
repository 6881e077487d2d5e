import json

import pytest

from tests.support.projects import tht, write_project
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.registry import call_tool

QUESTION = "Count the cancelled orders by the city of their address"


def test_for_a_person(demo):
    shown = tht(demo, "link", QUESTION).stdout
    assert "cancelled: orders.status = 'cancelled'" in shown
    assert "To decide\n  Should " in shown


def test_a_batch_answers_as_single_questions_do(demo):
    single = json.loads(tht(demo, "link", QUESTION, "--json").stdout)
    assert "addresses.city" in single["proposal"]["columns"]
    lines = [{"id": 7, "question": QUESTION, "db": "ignored"}, {"id": "b", "question": "città?"}]
    text = "\ufeff" + "\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    first, second = map(
        json.loads, tht(demo, "link", "--batch", "-", stdin=text).stdout.splitlines()
    )
    assert first == {"id": 7, **single}
    assert second["id"] == "b"


@pytest.mark.parametrize("bad", ["{", '{"id": 2}', '{"id": 2, "question": ""}'])
def test_a_bad_line_is_named_before_anything_is_printed(demo, bad):
    text = f'{{"id": 1, "question": "orders"}}\n{bad}\n'
    done = tht(demo, "link", "--batch", "-", stdin=text, code=5)
    assert "line 2" in done.stderr and not done.stdout


def test_embed_and_usage(demo):
    assert "0 of them new" in tht(demo, "link", "--embed").stdout
    tht(demo, "link", code=2)


def test_the_tool(own_demo):
    project = write_project(own_demo.root, dict.fromkeys(("db", "hr"), "sqlite:///demo.sqlite"))
    arguments = {"connectionName": "db", "question": QUESTION}
    result = call_tool("link_question", arguments, Context(project))
    assert result.structured["proposal"]["values"][0]["value"] == "cancelled"
    assert "| city | output |" in result.markdown and "## To decide" in result.markdown
    refused = call_tool("link_question", arguments, Context(project).limited_to(["hr"]))
    assert refused.structured == {"error": "connection_not_allowed"}
