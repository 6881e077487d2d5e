"""Input past a stated limit is refused, in a process whose memory and processor time are capped."""

import json
import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor

import pytest

from tests.support.in_process import call
from tests.support.sessions import shop_session

MEMORY, SECONDS = 1 << 30, 10
MB = 1 << 20


def laughs(first):
    rows = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))
    return "\n".join([f"a0: &a0 {first}", *rows])


def line(question):
    return json.dumps({"id": 1, "question": question})


YAML = {
    "large": (lambda: "#" * (9 * MB), "limit of 8,388,608 bytes"),
    "deep": (lambda: "a: " + "[" * 200_000, "nest"),
    "aliases": (lambda: laughs("[x]"), "limit of 2,000,000 values"),
    "a long text, repeated": (lambda: f"a: &a {'x' * MB}\nb: [{'*a,' * 5000}]", "2,000,000"),
    "a list that holds itself": (lambda: "a: &a [*a]", "limit of 2,000,000 values"),
}
YAML_READERS = {
    "thoth.yaml": "session list",
    "workflow.yaml": "session new Why?",
    "annotations/db/joins.yaml": "joins list",
    "annotations/db/privacy.yaml": "privacy list",
    "input": "sl write --file input",
}
CHECK, WRITE = "sql check --file input", "wiki write x --summary x --file input"
OTHERS = {
    "long SQL": (CHECK, lambda: "SELECT 1" + " + 1" * 100_000, "250,000"),
    "deep SQL": (CHECK, lambda: "SELECT " + "(" * 50_000 + "1" + ")" * 50_000, "64"),
    "deep CASE": (CHECK, lambda: "SELECT " + "CASE WHEN " * 20_000, "64"),
    "endless file": ("sql check --file /dev/zero", str, "limit of 8,388,608 bytes"),
    "deep JSON": ("tool entity_details --file input", lambda: "[" * MB, "recursion limit"),
    "many targets": (
        "tool entity_details --file input",
        lambda: json.dumps({"connectionName": "db", "targets": [{"display": "x"}] * 100_000}),
        "50",
    ),
    "long question": ("link --batch input", lambda: line("why " * MB), "20,000"),
    "long rewrite": ("session set-question {F3} --file input", lambda: "why " * MB, "20,000"),
    "long decision": (
        "decision add --session {F3} --type note --subject x --detail " + "x" * 100_001,
        str,
        "100,000",
    ),
    "long description": ("knowledge describe orders " + "x" * 10_001, str, "10,000"),
    "long plan": ("cte plan --session {F6} " + " ".join(f"c{n}" for n in range(201)), str, "200"),
    "long page": (WRITE, lambda: "word " * MB, "limit of 1,048,576 bytes"),
    "many code spans": (WRITE, lambda: "".join(f"`t{n}.c` " for n in range(50_000)), "5,000"),
    "aliases in a header": (WRITE, lambda: f"---\n{laughs('[x]')}\n---\nx", "2,000,000"),
}


def _capped(root, arguments):
    used = resource.getrusage(resource.RUSAGE_SELF)
    allowed = int(used.ru_utime + used.ru_stime) + SECONDS
    resource.setrlimit(resource.RLIMIT_CPU, (allowed, resource.RLIM_INFINITY))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, resource.RLIM_INFINITY))
    return call(root, *arguments, code=None)


@pytest.fixture(scope="module")
def capped():
    """An executor, which unlike a pool reports that its process was killed."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield lambda project, command: pool.submit(_capped, project.root, command.split()).result()


def assert_refused(ended, cause):
    said = ended.stdout + ended.stderr
    assert ended.code == 5 and cause in said and len(said) < 2000, said[:2000]


@pytest.mark.parametrize("case", YAML)
def test_yaml_past_a_limit(project, capped, case):
    text, cause = YAML[case]
    for name, command in YAML_READERS.items():
        path = project.root / name
        clean = path.read_bytes() if path.exists() else b""
        path.write_text(text())
        assert_refused(capped(project, command), cause)
        path.write_bytes(clean)


@pytest.mark.parametrize("case", OTHERS)
def test_other_input_past_a_limit(project, capped, case):
    command, text, cause = OTHERS[case]
    for phase in ("F3", "F6"):
        if f"{{{phase}}}" in command:
            command = command.format_map({phase: shop_session(project, phase).id})
    (project.root / "input").write_text(text())
    assert_refused(capped(project, command), cause)
