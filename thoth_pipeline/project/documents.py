"""YAML and JSON into validated models, with errors that name the file, the key and the fix."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError, from_json

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text, write_atomically
from thoth_pipeline.text.spelling import closest, did_you_mean

MAX_DEPTH = 64
MAX_YAML_NODES = 2_000_000
CHARACTERS_A_NODE = 32
"""A long text counts as several nodes, or an alias could repeat it without limit."""
MAX_PROBLEMS_SHOWN = 10
UNSEEN_SPACE = re.compile(r"^ *[\t\xa0]|:\xa0", re.MULTILINE)

M = TypeVar("M", bound=BaseModel)


class NewerFormat(Refused):
    """A later release stored it, so it is neither damaged nor to be written over."""


def _at_most_1(version: int) -> int:
    if version > 1:
        raise PydanticCustomError(
            "newer_format",
            "format version {version} is newer than this release reads (1); upgrade thoth-pipeline",
            {"version": version},
        )
    return version


def _as_list(given: Any) -> Any:
    """YAML reads a name such as 2024 as a number."""
    if not isinstance(given, str | int | float | list | tuple):
        return given
    items = given if isinstance(given, list | tuple) else str(given).split(",")
    names = (str(each).strip() if isinstance(each, str | int | float) else each for each in items)
    return [each for each in names if each not in (None, "")]


Version1 = Annotated[int, AfterValidator(_at_most_1)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
"""A list, also as typed without its brackets: `a, b`."""
ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
"""For a word from a fixed list, as people type it: `Accepted`."""


class Document(BaseModel):
    """What people write by hand: keys in any letter case, and an unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", defer_build=True, use_attribute_docstrings=True, populate_by_name=True
    )

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        known = {key.casefold(): key for key in fields}
        if "version" in fields and isinstance(given.get("version"), int):
            _at_most_1(given["version"])  # first, because a newer file has keys unknown here
        matched: dict[str, Any] = {}
        for key, value in given.items():
            name = known.get(str(key).strip().casefold(), key)
            if name not in fields and name not in cls.model_fields:
                shown = str(key).partition(":")[0][:80]  # `url:postgresql://...` is one key
                raise ValueError(f"unknown key {shown!r}.{did_you_mean(closest(shown, fields, 1))}")
            if name in matched:
                raise ValueError(f"the key {name!r} is given twice")
            matched[name] = value
        # A key with nothing after its colon means the default, not null.
        return {
            name: value
            for name, value in matched.items()
            if value is not None or name not in fields or fields[name].is_required()
        }


class _Loader(yaml.CSafeLoader):
    """Keeps keys as typed (`on`, `no` and `2024` stay text) and refuses one given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != "tag:yaml.org,2002:merge":
                key.tag = "tag:yaml.org,2002:str"
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _check_yaml_size(text: str, origin: str) -> None:
    """Count nodes as aliases would expand them, before anything is built."""
    total = 0
    anchored: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            total += anchored.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = 1 + len(event.value) // CHARACTERS_A_NODE
            total += anchored[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            anchored[event.anchor] = MAX_YAML_NODES  # one that holds itself never ends
            open_collections.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            anchored[anchor] = total - before
        if len(open_collections) > MAX_DEPTH:
            raise Refused(f"{origin} nests deeper than the limit of {MAX_DEPTH} levels.")
        if total > MAX_YAML_NODES:
            raise Refused(f"{origin} expands past the limit of {MAX_YAML_NODES:,} values.")


def parse_yaml(text: str, origin: str) -> Any:
    try:
        _check_yaml_size(text, origin)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        # Not str(error), which may quote the line, and a line may hold a password.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        unseen = UNSEEN_SPACE.search(text)
        hint = " Write spaces in place of tabs and no-break spaces." if unseen else ""
        hint = " Delete the lines with ```." if text.lstrip().startswith("```") else hint
        raise Refused(f"{origin}{line}: invalid YAML: {error.problem}.{hint}") from None
    except yaml.reader.ReaderError as error:
        line_number = text.encode().count(b"\n", 0, error.position) + 1
        raise Refused(f"{origin}, line {line_number}: invalid YAML: {error.reason}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise Refused(f"{origin}: invalid YAML: {error}.") from None


def parse_json(text: str, origin: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)  # which also limits nesting, to 200 levels
    except ValueError as error:
        raise Refused(f"{origin}: invalid JSON: {error}.") from None


def explain(error: ValidationError, origin: str) -> Refused:
    """Each problem with its place. Values are left out: they may be secret."""
    problems = error.errors()
    if newer := [each for each in problems if each["type"] == "newer_format"]:
        return NewerFormat(f"{origin}: {newer[0]['msg']}")
    return Refused(f"{origin}: {'; '.join(map(_in_words, problems[:MAX_PROBLEMS_SHOWN]))}")


def _in_words(problem: ErrorDetails) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":  # pydantic's words name a Python class
        message = "expected keys with their values, as in `key: value`"
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), message]))


def validate(model: type[M], data: Any, origin: str) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise explain(error, origin) from None


def read_yaml(path: Path, model: type[M]) -> M:
    data = parse_yaml(read_text(path), str(path))
    return validate(model, {} if data is None else data, str(path))


def read_json(path: Path, model: type[M]) -> M:
    """A file that a program stored; for one that a person typed, use `parse_json`."""
    try:
        return model.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise explain(error, str(path)) from None


def dump_yaml(data: Mapping[str, Any]) -> str:
    return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=100)


def write_yaml(path: Path, document: BaseModel) -> None:
    data = document.model_dump(mode="json", by_alias=True, exclude_none=True)
    write_atomically(path, dump_yaml(data))


def write_json(path: Path, document: BaseModel) -> None:
    write_atomically(path, document.model_dump_json(by_alias=True, indent=2) + "\n")
