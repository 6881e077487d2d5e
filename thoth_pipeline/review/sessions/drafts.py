"""The files of a session that people and assistants write, and that approvals bind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue

from thoth_pipeline.project.documents import ANY_CASE, Document, parse_json, validate
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text

QUESTION = "question.md"
SCHEMA_LINKING = "schema_linking.json"
PLAN = "cte_plan.json"
CTES = "ctes"
CTE_TESTS = "cte_tests.json"
FINAL_SQL = "sql_final.sql"

UNUSED = "-- Not used from the question:"

MAX_QUESTION_LENGTH = 20_000
MAX_CTES = 200
CTE_NAME = re.compile(r"[^\W\d]\w{0,62}")

_TITLE = re.compile(r"\A#+ *question *\n", re.IGNORECASE)
_ASSUMPTIONS = re.compile(r"^#+ *assumptions *$", re.IGNORECASE | re.MULTILINE)
_BULLET = re.compile(r"^[-*] +", re.MULTILINE)


def clean_question(text: str) -> str:
    text = text.strip()
    if not text:
        raise Refused("The question is empty.")
    if len(text) > MAX_QUESTION_LENGTH:
        raise Refused(f"The question is longer than the limit of {MAX_QUESTION_LENGTH:,} letters.")
    return text


def one_line(text: str) -> str:
    return " ".join(text.split())


def clean_sql(text: str) -> str:
    """Drop what an editor adds, so that saving a file unchanged does not count as an edit."""
    return text.replace("\r\n", "\n").lstrip().rstrip("; \t\n")


def with_unused(sql: str, unused: Sequence[str]) -> str:
    """List the question's unused words in a comment. While it stays, approving takes a reason."""
    return f"{UNUSED} {one_line(', '.join(unused))}\n{sql}" if unused else sql


def check_plan(names: object, origin: str) -> list[str]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Refused(f'{origin} must be a list of names, such as ["paid_orders", "totals"].')
    if len(names) > MAX_CTES:
        raise Refused(f"{origin} has more than the limit of {MAX_CTES} CTEs.")
    seen = set()
    for name in names:
        if not CTE_NAME.fullmatch(name):
            raise Refused(
                f"{origin}: invalid CTE name {name[:80]!r}: use up to 63 letters, digits and '_', "
                "not starting with a digit."
            )
        if name.casefold() in seen:
            raise Refused(f"{origin} names {name!r} twice.")
        seen.add(name.casefold())
    return names


@dataclass(frozen=True)
class Question:
    text: str
    assumptions: Sequence[str] = ()

    @classmethod
    def parse(cls, markdown: str) -> Self:
        text, *listed = _ASSUMPTIONS.split(_TITLE.sub("", markdown), maxsplit=1)
        items = map(str.strip, _BULLET.split("".join(listed)))
        return cls(text.strip(), tuple(filter(None, items)))

    def markdown(self) -> str:
        listed = "".join(f"- {one_line(each)}\n" for each in self.assumptions)
        return f"# Question\n\n{self.text}\n" + (f"\n## Assumptions\n\n{listed}" if listed else "")


class Named(Document):
    kind: Annotated[Literal["table", "column"], ANY_CASE]
    """What the name stands for."""
    name: str
    """Its display name."""


class Candidate(Named):
    evidence: JsonValue = None
    """Why it is a candidate."""
    decision: Annotated[Literal["promoted", "excluded", "pending"] | None, ANY_CASE] = None
    """`promoted` only if the reviewer decided so."""


class LinkedJoin(Document):
    from_: str = Field(alias="from")
    """The column that refers."""
    to: str
    """The column that it refers to."""
    source: str | None = None
    """Where the join comes from."""


class SchemaLinking(Document):
    question: str
    """The question being answered."""
    candidates: tuple[Candidate, ...] = ()
    """What the reviewer decided is always kept."""
    joins: tuple[LinkedJoin, ...] = ()
    """Those that the answer uses."""
    excluded: tuple[Named, ...] = ()
    """What the reviewer decided is always kept."""
    open_questions: tuple[JsonValue, ...] = ()
    """F5 cannot close while there is one."""
    concept_formulas: tuple[JsonValue, ...] = ()
    """How each concept is computed."""


class Drafts:
    """Each file is read once, so what is checked is also what is hashed and what is run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._texts: dict[str, str] = {}

    def text(self, name: str) -> str:
        """Empty if there is no such file."""
        if name not in self._texts:
            path = self.folder / name
            self._texts[name] = read_text(path).strip() if path.exists() else ""
        return self._texts[name]

    def suppose(self, name: str, text: str) -> None:
        """Read `text` in place of a file that is about to be written."""
        self._texts[name] = text.strip()
        vars(self).pop("plan", None)

    @property
    def question(self) -> Question | None:
        question = Question.parse(self.text(QUESTION))
        return question if question.text else None

    @cached_property
    def schema_linking(self) -> SchemaLinking | None:
        text, origin = self.text(SCHEMA_LINKING), str(self.folder / SCHEMA_LINKING)
        return validate(SchemaLinking, parse_json(text, origin), origin) if text else None

    @property
    def has_plan(self) -> bool:
        return bool(self.text(PLAN))

    @cached_property
    def plan(self) -> list[str]:
        origin = str(self.folder / PLAN)
        return check_plan(parse_json(self.text(PLAN) or "[]", origin), origin)

    def cte(self, name: str) -> str:
        return clean_sql(self.text(cte_file(name)))

    @property
    def final_sql(self) -> str:
        return clean_sql(self.text(FINAL_SQL))


def cte_file(name: str) -> str:
    return f"{CTES}/{name}.sql"
