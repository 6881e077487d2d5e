"""The names and numbers that a database lists, by which other columns are known to hold them.

If `users.login` holds `kwoj`, so does a column such as `ticket.cc` or `bank.emetteur`, whatever its
name means. So too with phone numbers, and with national ids where no join is found. A roster lives
in memory for one scan, and is never stored.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from thoth_pipeline.privacy.detection.vocabulary import WORDS, is_known_word

NAME_KINDS = ("name", "login")
NUMBER_KINDS = ("national_id", "phone", "card", "bank_account", "vehicle")
"""The kinds of column that it is made from."""
SHORTEST_NUMBER = 8
"""A shorter one may be a row's id, or an amount, by chance."""
TELLING_SHARE = 0.3
_WORD = re.compile(r"[^\W\d_]{2,}")
_LIST = re.compile(r"\s*[,;|]\s*")
_PLACEHOLDERS = WORDS["placeholder values"]
_ORDINARY = _PLACEHOLDERS | WORDS["state values"] | WORDS["flag values"]


@dataclass
class Roster:
    _entries: set[str] = field(default_factory=set)
    _words: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self._entries or self.numbers)

    def add(self, values: Iterable[str]) -> None:
        """A login such as `admin` or `sales` is left out: it also names a role or a team."""
        for value in map(str.casefold, values):
            if own := [word for word in _WORD.findall(value) if not _is_ordinary(word)]:
                self._entries.add(value.strip())
                self._words.update(own)

    def has_numbers(self, values: Sequence[str]) -> bool:
        """Whether enough of these distinct values are on it. One alone may be a placeholder."""
        return len(self.numbers.intersection(values)) >= max(TELLING_SHARE * len(values), 2)

    def fills(self, values: Sequence[str]) -> bool:
        """Whether enough of these distinct values name somebody on it."""
        text = "\n".join(values).casefold()
        if self._words.isdisjoint(_WORD.findall(text)):
            return False
        telling = [value for value in text.split("\n") if value not in _PLACEHOLDERS]
        count = sum(map(self._names_somebody, telling))
        return count >= max(TELLING_SHARE * len(telling), min(2, len(telling)), 1)

    def _names_somebody(self, value: str) -> bool:
        """As `kwoj`, `kwoj, zed` and `Dear Karol Wojcik` do."""
        if len(value) > 2 and not self._entries.isdisjoint([value, *_LIST.split(value)]):
            return True
        listed = [word in self._words for word in _WORD.findall(value)]
        return any(map(bool.__and__, listed, listed[1:]))


def _is_ordinary(word: str) -> bool:
    return word in _ORDINARY or is_known_word(word)
