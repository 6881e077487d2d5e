"""A skill is `<name>/SKILL.md`: Markdown under a YAML header with `name` and `description`.

A line that holds only `{{ some-text }}` stands for the file `some-text.md` beside the skills.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from thoth_pipeline.project.documents import dump_yaml, parse_yaml
from thoth_pipeline.project.files import read_text

FOLDER = Path(__file__).parent
_INCLUDE = re.compile(r"^\{\{ ([\w-]+) \}\}$", re.MULTILINE)


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    """When a client should use it."""
    body: str
    """With the shared texts filled in."""

    @property
    def file_text(self) -> str:
        """A SKILL.md that needs no other file."""
        header = dump_yaml({"name": self.name, "description": self.description})
        return f"---\n{header}---\n\n{self.body}\n"


def shared_text(name: str) -> str:
    return read_text(FOLDER / f"{name}.md").strip()


@cache
def load_skills() -> dict[str, Skill]:
    return {skill.name: skill for skill in map(_read, sorted(FOLDER.glob("*/SKILL.md")))}


def _read(path: Path) -> Skill:
    _, header, body = read_text(path).split("---\n", 2)
    body = _INCLUDE.sub(lambda match: shared_text(match[1]), body).strip()
    return Skill(**parse_yaml(header, str(path)), body=body)
