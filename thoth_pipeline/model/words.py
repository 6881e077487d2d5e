"""The words in a name or a sentence, so that every part of Thoth compares the same ones."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_ENGLISH_COMMON = (
    "a an and are as at be by do does for from how in is it of on or our that the this to was we "
    "what which who with"
)
_ITALIAN_COMMON = "che con da degli dei del dell della delle di e gli i il la le lo per un una"
COMMON_WORDS = frozenset(f"{_ENGLISH_COMMON} {_ITALIAN_COMMON}".split())
"""They say nothing about what a query is after."""

_ACCENT = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"\d+|[^\W\d_]+")
# orderDate and HTTPStatus, but not the plural in orderIDs. In Greek and Cyrillic too.
_CAMEL_HUMP = re.compile(
    r"(?<=[a-z\u03b1-\u03c9\u0430-\u045f])(?=[A-Z\u0391-\u03a9\u0400-\u042f])"
    r"|(?<=[A-Z])(?=[A-Z][a-z])(?![A-Z]s(?![a-z]))"
)
# Snowball leaves the ending on short words: anno and anni, riga and righe.
_ITALIAN_ENDING = re.compile(r"(?<=..[cg])h$|(?<=...)[aeio]$")
_ENGLISH, _ITALIAN = (Stemmer.Stemmer(language, 0) for language in ("english", "italian"))


def words(text: str) -> list[str]:
    """`cittàCliente_2` gives `citta`, `cliente` and `2`."""
    text = _without_accents(text)
    one_case = text.islower() or text.isupper()  # the search for humps takes most of the time
    return _WORD.findall((text if one_case else _CAMEL_HUMP.sub(" ", text)).casefold())


def fold(text: str) -> str:
    """`text` without letter case or accents."""
    return _without_accents(text).casefold()


@lru_cache(maxsize=1 << 16)
def stems(word: str) -> tuple[str, str]:
    """Its English and its Italian stem. Two forms of one word share at least one of them."""
    return _ENGLISH.stemWord(word), _ITALIAN_ENDING.sub("", _ITALIAN.stemWord(word))


def _without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
