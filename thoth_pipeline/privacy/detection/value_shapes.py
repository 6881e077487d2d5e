"""Recognizing personal data, and free text, by value."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from thoth_pipeline.privacy.detection.names import mentions_somebody
from thoth_pipeline.privacy.detection.vocabulary import WORDS

TELLING_SHARE = 0.2
"""Of a column's values. Below it, the few that match are left out and the others stay."""
NEARLY_ALL = 0.8
PROSE_WORDS = 8
PROSE_LENGTH = 100
LONGEST_LABEL = 250

_STREETS = (
    "street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|way|court|ct|place|pl|parkway"
    "|square|terrace|highway|crescent|close|circle"
)
_STRADE = (
    r"via|viale|v\.le|piazza|piazzale|p\.zz?a|corso(?! di)|c\.so|largo|vicolo|strada|contrada"
    "|lungomare|calle|avenida|rua"
)
_IBAN_COUNTRIES = (
    "A[DELT]|B[AEGHR]|C[HYZ]|D[EK]|E[ES]|F[IR]|G[BEIR]|H[RU]|I[ELST]|L[ITUV]|M[CDEKT]|N[LO]|P[KLT]"
    "|R[OS]|S[AEIKM]|T[NR]|UA|VA"
)
SHAPES = {
    "email": r"[\w.%+'-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "secret": (
        r"\$(?:2[abxy]|[156yPHS]|apr1|scrypt)\$\S{16,}|\$argon2\S{16,}|pbkdf2[_:]\S{16,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
        r"|(?:sk|rk|gh[pousr]|xox[abp]|glpat)[-_][\w-]{16,}|AKIA[0-9A-Z]{16}"
        r"|BEGIN [A-Z ]*PRIVATE KEY|[a-z+]{2,20}://[^\s:/]+:[^\s@/]+@\w+"
    ),
    "bank_account": (
        rf"(?i:(?:{_IBAN_COUNTRIES})\d\d ?[a-z]{{0,4}}(?: ?\d){{6}}(?: ?[a-z\d]){{5,22}})"
    ),
    "card": r"[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{5}",
    "national_id": (
        r"(?i:[a-z]{6}[\dl-v]{2}[a-ehlmprst][\dl-v]{2}[a-z][\dl-v]{3}[a-z])"  # codice fiscale
        r"|IT ?\d{11}|\d{3}-\d\d-\d{4}|[A-Z]{2} \d\d \d\d \d\d [A-D]|\d{3}\.\d{3}\.\d{3}-\d\d"
    ),
    "ip_address": (
        r"(?:1\d\d|2[0-5]\d|[1-9]\d)(?:\.(?:1\d\d|2[0-5]\d|\d\d?)){3}"
        r"(?!(?<=\.0)/\d)"  # 10.1.0.0/16 is a network
        r"|(?i:[23f][\da-f]{3}(?:(?::[\da-f]{1,4}){7}|(?::[\da-f]{1,4}){0,6}:(?::[\da-f]{1,4}){1,6})"
        r"|[\da-f]{2}(?::[\da-f]{2}){5}|(?=[\d-]*[a-f])[\da-f]{2}(?:-[\da-f]{2}){5})"  # IPv6, MAC
    ),
    "phone": (
        r"(?:\+|00(?=[1-9]\d? ))[1-9](?:[ ()./-]{0,2}\d){7,14}|\(\d{1,4}\) ?\d(?:[ .-]?\d){5,9}"
        r"|(?:\d{1,3}[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}|3[1-9]\d[ /-]\d{3} ?\d\d ?\d\d?"
        r"|0[1-9]\d{0,3}[ /]\d{3,4} ?\d{3,4}"
    ),
    "address": (
        rf"(?i:\d{{1,5}}[a-z]?,? (?:[\w.'-]+ ){{1,4}}(?:{_STREETS})(?=[.,]|$| \w{{1,5}}\b)"
        rf"|(?:{_STRADE}) (?:[\w.'’]+,? ){{1,5}}(?:n\. ?)?\d{{1,4}}[a-z]?"
        r"|\d{1,4},? (?:rue|avenue|boulevard) \w+"
        r"|[\w-]{0,30}(?:straße|strasse|str\.|gasse|straat|laan|gracht|plein) \d+"
        r"|[\w-]{2,30}(?:weg|gatan|vägen|vej) \d+"
        r"|(?:ul|al|ул)\. ?(?:[\w.-]+,? ){1,4}\d{1,4}[a-z]?)"
        r"|\w{1,20}[市区區町]\w{0,20}\d+(?:丁目|番地|号|號|-\d)[\w-]*"
    ),
    "vehicle": (
        r"(?=\w{3,8}[A-Z])(?=\w{0,12}[G-Z])[A-HJ-NPR-Z\d]{13}\d{4}"  # a VIN
        r"|[A-HJ-NP-TV-Z]{2}[ -]?\d{3}[ -]?[A-HJ-NP-TV-Z]{2}"  # Italy, France
        r"|(?<=\n)[A-Y]{2}\d\d [A-Z]{3}$"  # the United Kingdom
    ),
    "login": (
        r"(?<=\n)[A-Z][A-Z\d-]{1,14}\\[A-Za-z][\w.-]{2,}$"  # CORP\jbaker
        r"|(?i:uid=[a-z][\w.-]+, ?(?:ou|dc|cn)=\w+)"
    ),
}
SIGNS = {
    "email": "@",
    "address": " 市区區町",
    "phone": "+( ./-",
    "ip_address": ".:-",
    "card": " -",
    "login": "\\=",
}
"""A shape is tried only on a column that holds one of these characters, which saves much time."""
NUMBERED = ("bank_account", "card", "phone", "address", "vehicle")
"""And these only on one that holds a digit."""
_DIGIT = re.compile(r"\d")
_DIGEST = r"[0-9a-f]{32,}+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Most columns hold amounts, dates or digests, which no shape fits.
_PLAIN = re.compile(
    rf"(?:(?:\d{{4}}-\d\d-\d\d(?: \d\d:[\d:.+]+)?|-?\d{{1,13}}(?:\.\d+)?|{_DIGEST})(?:\n|$))*+"
)
UUID = re.compile(r"(?i)\{?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}}?")
_ID = re.compile(
    rf"[0-9a-fA-F]{{24,}}+|-?[\d.]+|[a-zA-Z]{{1,4}}[-_]?\d{{3,}}|(?i:{UUID.pattern[4:]})"
)
_SMALL_NUMBER = re.compile(r"-?\d{1,3}(?:\.0+)?")
_DATE = re.compile(r"(\d{4})[-/年]\d\d?[-/月]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4})")
_PACKED_DATE = re.compile(r"(\d{4})[01]\d[0-3]\d")
_DOCUMENT = re.compile(
    r'\s*(?:\{\s*["\']|\[\s*["\'{\[]|<[?a-zA-Z][^>]*>.*<|[aO]:\d+:[{"]|"\w+"=>)', re.DOTALL
)


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0


def _is_card(digits: str) -> bool:
    return 14 <= len(digits) <= 16 and digits[0] in "23456" and _passes_luhn(digits)


# Any number may look like one of these by chance, so nearly all of a column must.
BARE_DIGITS: dict[str, Callable[[str], bool]] = {
    "card": _is_card,
    "national_id": lambda digits: len(digits) == 11 and _passes_luhn(digits),  # partita IVA
    "phone": lambda digits: bool(re.fullmatch(r"(?:(?:00)?39)?3[2-9]\d{8}|07\d{9}", digits)),
}


def personal_by_value(values: Sequence[str]) -> str | None:
    """The kind of personal data whose shape enough of these distinct values have."""
    if kind := personal_by_digits(values):
        return kind
    kinds = Counter(kind for _, kind in _shaped(values))
    if kinds and kinds.total() >= TELLING_SHARE * len(values):
        return kinds.most_common(1)[0][0]
    return None


def personal_by_digits(values: Sequence[str]) -> str | None:
    numbers = [value for value in values if len(value) > 9 and value.isdecimal()]
    for kind, fits in BARE_DIGITS.items() if numbers else ():
        if sum(map(fits, numbers)) >= NEARLY_ALL * len(values):
            return kind
    return None


def strays(values: Sequence[str], *, are_notes: bool = False) -> set[str]:
    """The personal values in a column that otherwise holds none, and those that name somebody."""
    if _PLAIN.fullmatch("\n".join(values)):
        return set()
    cards = (v for v in values if v.isdecimal() and _is_card(v))
    naming = (v for v in values if " " in v and mentions_somebody(v, is_note=are_notes))
    return {*cards, *naming, *(value for value, _ in _shaped(values))}


def without_shapes(text: str, mask: str) -> str:
    return _shapes_without(()).sub(lambda match: match[0][0] + mask, f"\n{text}")[1:]


def _shaped(values: Sequence[str]) -> list[tuple[str, str | None]]:
    """The values that hold a shape, each with its kind. One search clears most columns."""
    text = "\n".join(["", *values])
    if _PLAIN.fullmatch(text, 1):
        return []
    absent = tuple(kind for kind, signs in SIGNS.items() if not any(map(text.__contains__, signs)))
    search = _shapes_without(absent + (() if _DIGIT.search(text) else NUMBERED)).search
    matches = ((value, search(f"\n{value}")) for value in values) if search(text) else ()
    return [(value, match.lastgroup) for value, match in matches if match]


@cache
def _shapes_without(kinds: tuple[str, ...]) -> re.Pattern[str]:
    """It starts with the character before the shape, which `re` finds faster than a lookbehind."""
    shapes = "|".join(f"(?P<{kind}>{shape})" for kind, shape in SHAPES.items() if kind not in kinds)
    return re.compile(rf"[^0-9A-Za-z_.-](?<!\w)(?:{shapes})(?!\w|[.-]\d)", re.MULTILINE)


def are_flags(values: Sequence[str]) -> bool:
    return bool(values) and all(value.lower() in WORDS["flag values"] for value in values)


def are_ids(values: Sequence[str]) -> bool:
    """Numbers, UUIDs or codes such as `U0042`, which a system hands out and nobody chooses."""
    return all(map(_ID.fullmatch, values))


def are_small_numbers(values: Sequence[str]) -> bool:
    return bool(values) and all(map(_SMALL_NUMBER.fullmatch, values))


def are_dates(values: Sequence[str]) -> bool:
    return bool(values) and all(map(_DATE.match, values))


def years(values: Sequence[str]) -> list[int]:
    """If all are dates, their years, without those that stand for "unknown" or "never"."""
    found = [_DATE.match(value) or _PACKED_DATE.fullmatch(value) for value in values]
    if not all(found):
        return []
    real = (each for each in found if each and not each[0].startswith("1970-01-01"))
    return [year for each in real if 1901 < (year := int(each[each.lastindex or 0])) < 2100]


def are_free_text(values: Sequence[str]) -> bool:
    """Prose, JSON or markup, any of which may hold anything."""
    text = " ".join(values)
    return bool(values) and (
        len(text.split()) >= PROSE_WORDS * len(values)
        or len(text) >= PROSE_LENGTH * len(values)
        or max(map(len, values)) > LONGEST_LABEL
        or are_documents(values)
    )


def are_documents(values: Sequence[str]) -> bool:
    return any(map(_DOCUMENT.match, values))
