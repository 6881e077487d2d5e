"""Names that run words together and cut them short: `custseg`, `invamt`, `unitprice`."""

from collections.abc import Sequence

SHORTEST = 3


def spells(name: str, said: Sequence[str]) -> bool:
    """Whether the name is made of a piece of each word, in their order."""
    if not (said and name):
        return not said and name in ("", "s")
    word, rest = said[0], said[1:]
    if name[0] != word[0] or (rest and rest[0][0] not in name):  # as most names are: told quickly
        return False
    sizes = range(min(SHORTEST, len(word)), min(len(word), len(name)) + 1)
    for size in sizes:
        if not _shortens(name[:size], word):
            return False  # nor would a longer piece
        if spells(name[size:], rest):
            return True
    return False


def _shortens(piece: str, word: str) -> bool:
    """Its start, or some of its consonants: `cust` and `cstmr`."""
    if word.startswith(piece):
        return True
    letters = iter(word[1:])
    is_within = piece[0] == word[0] and all(letter in letters for letter in piece[1:])
    return is_within and set(piece[1:]).isdisjoint("aeiou")
