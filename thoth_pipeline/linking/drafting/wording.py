"""The lists of wording.yaml."""

from pathlib import Path
from typing import Any

import yaml

_FILE = Path(__file__).with_name("wording.yaml")
_ALL: dict[str, Any] = yaml.load(_FILE.read_bytes(), yaml.CSafeLoader)


def _split(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",")]


def _by_phrase(groups: dict[Any, str]) -> dict[str, Any]:
    return {phrase: key for key, listed in groups.items() for phrase in _split(listed)}


ORDERED = {name: _split(listed) for name, listed in _ALL.items() if isinstance(listed, str)}
WORDS = {name: frozenset(phrases) for name, phrases in ORDERED.items()}
CUES = {language: _by_phrase(cues) for language, cues in _ALL["cues"].items()}
GRAINS, RECURRING = _by_phrase(_ALL["grains"]), _by_phrase(_ALL["recurring"])
ALIASES = {value: _split(listed) for value, listed in _ALL["aliases"].items()}
