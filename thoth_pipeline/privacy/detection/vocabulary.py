"""The word lists in `words/`, and names read as the words of those lists."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate

from thoth_pipeline.text import word_lists
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.words import words

NAMES_KEPT = 1 << 16
LONGEST_PHRASE = 3
LONGEST_GLUED = 40
SHORTEST_PIECE = 3
SHORT_PIECES = ("id", "no", "nr", "is", "by", "ip", "dt", "cd")
SURE_ENDING = 7
"""A listed word this long counts at the end of any other, as in `Jahreseinkommen`."""
_UNSPACED = re.compile("[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]")  # Korean, Japanese, Chinese
_SECTION = re.compile(r"^\[(.+)]$", re.MULTILINE)


def _read_lists() -> dict[str, frozenset[str]]:
    lists = {}
    for file in sorted(files(__package__).joinpath("words").iterdir(), key=str):
        text = re.sub("#.*", "", file.read_text(encoding="utf-8"))
        _, *parts = _SECTION.split(text)
        for title, listed in zip(parts[::2], parts[1::2], strict=True):
            lists[title] = frozenset(
                word if word.isascii() else "".join(words(word)) for word in listed.split()
            )
    return lists


WORDS = _read_lists()
"""Each list by its title."""
PEOPLE = word_lists.PEOPLE.union(WORDS["people"], WORDS["staff"], WORDS["patients"]) - {"tenant"}
"""In most databases a tenant is a company."""
_ENDINGS = WORDS["endings"]
_KNOWN = PEOPLE.union(*(listed for title, listed in WORDS.items() if "value" not in title))
_KNOWN |= word_lists.IDENTIFIERS | word_lists.CODES | word_lists.NUMBERS


def by_kind(group: str) -> dict[str, str]:
    """The words of `[always: salary]`, `[always: health]` and so on, each with its kind."""
    titles = (title for title in WORDS if title.startswith(f"{group}: "))
    return {word: title.partition(": ")[2] for title in titles for word in WORDS[title]}


def is_known_word(word: str) -> bool:
    return among(word, _KNOWN)


def is_listed(name: str) -> bool:
    return all(map(is_known_word, name_words(name) or [""]))


def mentions(name: str, listed: Set[str]) -> bool:
    return any(among(word, listed) for word in name_words(name))


@lru_cache(NAMES_KEPT)
def name_words(name: str) -> tuple[str, ...]:
    """Without digits, and with glued words apart: `custlastname2` gives `cust` and `lastname`."""
    parts = [word for word in words(name) if not word.isdigit()]
    if len(parts) > 3 and len(parts[0]) == len(parts[-1]) == 1:  # as in `s_created_by_c`
        parts.pop()
    if not name.isascii() and _UNSPACED.search("".join(parts)):
        return tuple(filter(None, _unspaced_words().split("".join(parts))))
    return tuple(piece for word in parts for piece in _unglued(word))


@cache
def _unspaced_words() -> re.Pattern[str]:
    listed = sorted(filter(_UNSPACED.search, _KNOWN), key=len, reverse=True)
    return re.compile(f"({'|'.join(listed)}|[a-z]+)")


@lru_cache(NAMES_KEPT)
def _unglued(word: str) -> tuple[str, ...]:
    if len(word) > LONGEST_GLUED:
        return (word,)
    if pieces := _known_pieces(word):
        return pieces
    for cut in range(1, len(word) - 2):
        ending = word[cut:]
        if (ending in _ENDINGS and cut > 1) or (len(ending) >= SURE_ENDING and ending in _KNOWN):
            return *_unglued(word[:cut]), ending
    return (word,)


@lru_cache(NAMES_KEPT)
def _known_pieces(word: str) -> tuple[str, ...]:
    """Listed words that make up all of it, or nothing."""
    if among(word, _KNOWN):
        return (word,)
    for cut in range(len(word) - 2, 1, -1):
        first, rest = word[:cut], word[cut:]
        if _is_piece(first) and _is_piece(rest):
            return first, rest
        if _is_piece(first) and len(rest) > SHORTEST_PIECE and (others := _known_pieces(rest)):
            return first, *others
    return ()


def _is_piece(text: str) -> bool:
    return text in SHORT_PIECES or (len(text) >= SHORTEST_PIECE and among(text, _KNOWN))


class Phrases:
    """A vocabulary that gives the kind of each phrase."""

    def __init__(self, kinds: Mapping[str, str]) -> None:
        self.kinds = kinds

    def find(self, name: str) -> tuple[set[str], Sequence[str], Sequence[str]]:
        """The kinds of the phrases in a name, its other words before them, and those after."""
        parts, found, used = name_words(name), set[str](), set[int]()
        for start in range(len(parts)):
            for end, run in enumerate(accumulate(parts[start : start + LONGEST_PHRASE]), start + 1):
                singular = run.removesuffix("s") if len(run) > SURE_ENDING else run
                if kind := self.kinds.get(run) or self.kinds.get(singular):
                    found.add(kind)
                    used.update(range(start, end))
        first = min(used, default=len(parts))
        after = [word for at, word in enumerate(parts) if at > first and at not in used]
        return found, parts[:first], after
