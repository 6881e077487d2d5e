"""Changing some keys of a YAML file and nothing else: comments, order and unknown keys stay."""

import io
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from thoth_pipeline.knowledge_store.entry import Entry, fingerprint, key_for
from thoth_pipeline.project.documents import dump_yaml
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text, write_atomically
from thoth_pipeline.text.words import words

Fields = MutableMapping[Any, Any]


class Draft:
    """A YAML mapping that is being edited."""

    def __init__(self, text: str) -> None:
        try:
            loaded = _yaml().load(text)
        except YAMLError as error:
            raise Refused(f"The file cannot be rewritten without loss: {error}") from None
        self.fields: Fields = CommentedMap() if loaded is None else loaded
        self._only_comments = text if loaded is None else ""

    def entries(self, name: str) -> list[Any]:
        """The list under a key, however the file spells that. It is added if it is missing."""
        key = next((key for key in self.fields if key.strip().casefold() == name), name)
        entries = self.fields[key] = self.fields.get(key) or []
        return entries

    def text(self) -> str:
        written = io.StringIO()
        _yaml().dump(self.fields, written)
        return self._only_comments + written.getvalue()


@contextmanager
def editing(path: Path) -> Iterator[Draft]:
    """A file of people's verdicts, which is written back unless the block fails."""
    draft = Draft(read_text(path) if path.exists() else "version: 1")
    yield draft
    write_atomically(path, draft.text())


def typed_key(fields: Mapping[Any, Any], model: type[Entry], key: str) -> Any:
    """How the file spells a key."""
    return next((typed for typed in fields if key_for(model, typed) == key), key)


def update(fields: Fields, model: type[Entry], changes: Mapping[str, Any]) -> None:
    """None removes a key. A value that stays the same keeps its spelling."""
    for key, value in changes.items():
        typed = typed_key(fields, model, key)
        if value is None:
            fields.pop(typed, None)
        elif fields.get(typed) != value:
            fields[typed if typed in fields else quoted(typed)] = quoted(value)


def set_text(fields: Fields, key: Any, origin: str, text: str) -> None:
    """Put one origin's text among the descriptions under `key`. An empty text removes it."""
    if not isinstance(fields.get(key), dict):
        fields[key] = {} if fields.get(key) is None else {"user": fields[key]}
    texts = fields[key]
    typed = next((each for each in texts if str(each).casefold() == origin), origin)
    if text:
        texts[typed] = quoted(text)
    else:
        texts.pop(typed, None)
    if not texts:
        del fields[key]


def quoted(value: Any) -> Any:
    """`value`, in quotes wherever YAML 1.1 would take text such as `on` or `no` for a boolean."""
    return _yaml().load(dump_yaml({"value": value}))["value"]


def slug(text: str) -> str:
    """The part of `text` that can stand in a file name on any system."""
    return "-".join(word for word in words(text) if word.isascii())[:80].strip("-")


def file_stem(name: str, identity: str) -> str:
    """Readable, and distinct for each identity even where two names have one slug."""
    return f"{slug(name) or 'item'}-{fingerprint(identity)[:6]}"


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1 << 20
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml
