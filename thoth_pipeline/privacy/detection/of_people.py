"""In a table about people, a column that could single one out is withheld until shown harmless.

`first` says nothing by itself, and in `patients` it is a name. What shows a column harmless is its
name, or that its values repeat as a category's do.
"""

import re
from statistics import median

from thoth_pipeline.privacy.detection import names, value_shapes
from thoth_pipeline.privacy.detection.candidate import ENOUGH_ROWS, NUMBER, Candidate, Finding
from thoth_pipeline.privacy.detection.identifying import is_name, telling_words
from thoth_pipeline.privacy.detection.sensitive import sensitive_of_people
from thoth_pipeline.privacy.detection.subjects import KEY_WORDS, spans_lifetimes
from thoth_pipeline.privacy.detection.vocabulary import WORDS, mentions, name_words
from thoth_pipeline.text.word_lists import CODES, IDENTIFIERS, NUMBERS
from thoth_pipeline.text.words import words

MOST_CATEGORIES = 30
"""With more values than this, words that repeat may be given names."""
LONG_AGO = 2000
"""Most adults were born by this year, and most records were made after it."""
LEAST_PAY = 500
ID_DIGITS = 6
"""From this length, a number that never repeats identifies somebody."""
ROW_ID_DIGITS = 8
"""A longer key is more likely a passport's or a phone's number than a row's."""

SHOWN = Finding()
_NAME_PARTS = {"first", "last", "middle", "given", "family", "sei", "mei"}
_STATES = WORDS["state values"] | WORDS["gender values"] | WORDS["flag values"]
_DEGREES = re.compile(r"-?1?\d?\d\.\d{4,}")
_UNIX_TIME = re.compile(r"0|1\d{9}(?:\d{3})?")
_TIME_OF_DAY = re.compile(r".*[ T](?!\d\d:00:00)\d\d:\d\d:\d\d.*")
_DURATION = re.compile(r"0|\d{1,3}[smhdw]")
_OPAQUE = re.compile(r"(?=(?:.*\d){5})\S{7,}|(?=.*\d)\S{16,}|[\d ()+.-]{8,}")
_PHONE = re.compile(r"\+?(?:[ ().-]{0,2}\d){9,}")
_OF_ROWS = WORDS["by"] | WORDS["moments"] | WORDS["lists"] | {"parent", "object", "tenant"}
_LOGIN = re.compile(r"[a-z][a-z._-]+\d{0,2}|[A-Z]{3,}")


def judge_of_people(each: Candidate) -> Finding:
    kind = sensitive_of_people(each.column.name)
    if kind and (kind != "health" or not each.subject.is_named(WORDS["accounts"])):
        return Finding(kind)
    if each.is_time:
        return _date(each)
    if is_outside_id(each):
        return Finding("identifier", doubtful=True)
    if _is_row_id(each):
        return SHOWN
    return _text(each) if each.is_text else _number(each)


def judge_details(each: Candidate) -> Finding:
    """As in a table about people, but a title and a date are the row's own."""
    if each.is_time or each.is_key or (not each.is_text and each.says(IDENTIFIERS)):
        return SHOWN
    if not each.is_text:
        return judge_of_people(each)
    if each.words == name_words(each.subject.table.name):  # as `wikiname.wikiname`
        return Finding("unique_text", doubtful=True)
    is_pointer = each.words[-1:] == ("id",) and not is_outside_id(each)
    is_title = each.says(WORDS["titles"] | CODES | NUMBERS | {"ref", "reference"})
    return SHOWN if is_pointer or is_title else judge_of_people(each)


def is_outside_id(each: Candidate) -> bool:
    """`device_id` or `stripe_customer_id`: an opaque id of something that has no table here."""
    if not (each.subject.table_words and each.is_text and each.words[-1:] == ("id",)):
        return False
    named = [word.removesuffix("s") for word in each.words[:-1]]
    if each.is_key or not named or each.column.name in each.subject.owners:
        return False
    is_known = set(named) <= each.subject.table_words
    is_of_hardware = each.says(WORDS["carried"])
    return (is_of_hardware or not is_known) and each.has_shape(_OPAQUE) and not each.says(_OF_ROWS)


def _text(each: Candidate) -> Finding:
    is_key_of_value = each.says(WORDS["keys"] - WORDS["name"]) and each.is_beside_a_value
    is_name_part = is_name(each.column.name) or _NAME_PARTS.issuperset(each.words)
    if each.says(NUMBERS) and each.has_shape(_PHONE) and not each.repeats:  # as `office_no`
        return Finding("identifier", doubtful=True)
    if each.is_harmless or is_key_of_value or (_are_states(each) and not is_name_part):
        return SHOWN
    if each.says(WORDS["moments"]) and each.has_shape(NUMBER) and not each.says(KEY_WORDS):
        return SHOWN
    if each.statistics.free_text:
        return Finding("notes")
    if each.says(WORDS["postal codes"]):
        return Finding(None if each.repeats else "address")
    may_be_a_firm = each.subject.is_people and not each.subject.is_surely_people
    if may_be_a_firm and names.are_of_things(each.values):
        return Finding(doubtful=True)
    if is_name_part and each.looks_like_names:
        return Finding("name")
    is_few = (each.statistics.distinct_count or 0) <= MOST_CATEGORIES
    # Test accounts share one password or phone number, and no category looks like either.
    if each.repeats and (is_few or not each.looks_like_names) and not each.has_shape(_OPAQUE):
        return Finding(doubtful=True)
    return Finding("unique_text", doubtful=True)


def _are_states(each: Candidate) -> bool:
    """Single letters, words such as `active`, or lengths of time such as `15m`."""
    if each.has_shape(_DURATION):
        return True
    listed = ((len(v) == 1 and v.isascii()) or _STATES.issuperset(words(v)) for v in each.values)
    return bool(each.values) and all(listed)


def _date(each: Candidate) -> Finding:
    if each.says(WORDS["death"]):
        return Finding("birth_date")
    years = value_shapes.years(each.values)
    if not years or each.says(WORDS["moments"]) or each.has_shape(_TIME_OF_DAY):
        return SHOWN
    is_old = (min(years) if each.filled < ENOUGH_ROWS else median(years)) <= LONG_AGO
    if is_old or spans_lifetimes(each.column.name, each.values):
        return Finding("birth_date", doubtful=True)
    return SHOWN


def _number(each: Candidate) -> Finding:
    subject = each.subject
    is_moment = each.says(WORDS["moments"]) and each.words[-1] not in KEY_WORDS
    if each.is_harmless or is_moment or each.says(WORDS["postal codes"]):
        return SHOWN
    if each.is_measured and _measures_the_body(each):
        return Finding("health", doubtful=True)
    may_be_pay = each.is_measured and (
        subject.is_named(WORDS["staff"]) or (subject.is_of_staff and not subject.is_people)
    )
    counts = WORDS["quantities"] - WORDS["money"] - {"value"}
    if may_be_pay and each.says(WORDS["money"] | {"value"}) and not each.says(counts):
        return Finding("salary")
    if each.says(WORDS["quantities"]) or (each.has_shape(_UNIX_TIME) and not each.says(KEY_WORDS)):
        return SHOWN
    if each.has_shape(_DEGREES) and _has_other_degrees(each):
        return Finding("coordinates", doubtful=True)
    digits = median(len(value) if value.isdecimal() else 0 for value in each.values or [""])
    is_numbered = each.says(NUMBERS | CODES) and each.words[0] not in NUMBERS and digits > 2
    if (digits >= ID_DIGITS or is_numbered) and not each.repeats:
        return Finding("identifier", doubtful=True)
    typical = median(abs(float(value)) for value in each.values) if each.has_shape(NUMBER) else 0
    is_year = digits == 4 and 1900 < typical < 2100
    if may_be_pay and typical >= LEAST_PAY and not is_year:
        return Finding("salary", doubtful=True)
    return SHOWN


def _measures_the_body(each: Candidate) -> bool:
    """A `height` beside a `width` is a picture's."""
    has_width = any(mentions(column.name, {"width"}) for column in each.subject.table.columns)
    return each.says(WORDS["body"]) and len(each.words) <= 2 and not has_width


def _has_other_degrees(each: Candidate) -> bool:
    others = (each.subject.values(c) for c in each.subject.table.columns if c is not each.column)
    return any(values and all(map(_DEGREES.fullmatch, values)) for values in others)


def _is_row_id(each: Candidate) -> bool:
    """The id by which this database knows a row. Outside it, that says nothing."""
    subject = each.subject
    if each.says(WORDS["credentials"] - {"key"}) and not each.says({"id"}):  # as `login_key`
        return False
    if each.has_shape(value_shapes.UUID) or each.says({"uuid", "guid", "rowguid"}):
        return True
    is_key = each.is_key or (each.column.name in subject.referenced and not each.is_long_number)
    is_short = all(len(value) <= ROW_ID_DIGITS for value in each.values)
    if not each.is_text:
        return (is_key or each.says(IDENTIFIERS)) and (is_short or _names_own_id(each))
    if each.says(IDENTIFIERS) and subject.is_named({"user"}) and each.has_shape(_LOGIN):
        return False
    if is_key:
        return each.says(KEY_WORDS) or (is_short and value_shapes.are_ids(each.values))
    return _names_own_id(each) and not subject.table.primary_key


def _names_own_id(each: Candidate) -> bool:
    """`id`, or `cust_id` in `customers`."""
    table = telling_words(each.subject.table.name)
    others = (word[:4] for word in each.words if word not in IDENTIFIERS and len(word) > 1)
    return each.says(IDENTIFIERS) and all(any(t.startswith(w) for t in table) for w in others)
