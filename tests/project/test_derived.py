import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest

from thoth_pipeline.project.derived import Cache, Derived, forget_values
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "thoth.yaml").write_text("connections: {}")
    return Project.load(tmp_path)


def counting(outdated):
    return (outdated or 0) + 1


def test_a_value_is_kept_until_its_inputs_change_or_it_is_unusable():
    cache = Cache()
    assert [cache.get("key", inputs, counting) for inputs in "aab"] == [1, 1, 2]
    assert cache.get("key", "b", counting, usable=lambda value: value != 2) == 3
    assert cache.get("other", "b", counting) == 1


def test_the_key_that_went_unused_for_longest_is_dropped():
    cache, made = Cache(2), []
    for key in "abacab":
        cache.get(key, None, lambda _, key=key: made.append(key) or key)
    assert made == list("abcb")


def test_a_failure_is_not_taken_for_a_result():
    cache = Cache()
    cache.get("key", "a", counting)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", "b", lambda _: 1 / 0)
    assert cache.get("key", "b", counting) == 2


def test_threads_wait_for_the_one_that_makes_a_value():
    cache = Cache()
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda _: cache.get("key", 0, lambda _: sleep(0.02) or object()), range(4))
        assert len(set(found)) == 1


def test_values_are_forgotten_in_memory_even_while_they_are_being_made(empty):
    values, others = Cache(holds_values=True), Cache()
    others.get("key", 0, lambda _: "kept")
    values.get("key", 0, lambda _: forget_values(empty, "db") or "secret")
    assert [cache.get("key", 0, lambda _: "new") for cache in (values, others)] == ["new", "kept"]


def test_values_are_forgotten_by_a_process_that_imported_none_of_their_writers(empty):
    folders = "catalog", "joins", "linking", "previews", "profile"  # as releases have named them
    kept = {"undo/db/file", "linking/texts.npz", *(f"{each}/other/file" for each in folders)}
    for name in (*kept, *(f"{each}/db/file" for each in folders)):
        write_atomically(empty.derived_dir / name, "content")
    program = "from thoth_pipeline.project.derived import *; forget_values(Project.load(), 'db')"
    subprocess.run([sys.executable, "-c", program], cwd=empty.root, check=True)
    left = (path for path in empty.derived_dir.rglob("*") if path.is_file())
    assert {str(path.relative_to(empty.derived_dir)) for path in left} == kept


@pytest.mark.parametrize("connection", ["", ".."])
def test_a_connections_path_needs_its_name(empty, connection):
    with pytest.raises(Refused, match="connection name"):
        Derived.CATALOG.path(empty, connection)
