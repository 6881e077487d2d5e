"""In a table of people's records, such as orders or test results, what is private about them."""

import re

from thoth_pipeline.privacy.detection import names, value_shapes
from thoth_pipeline.privacy.detection.candidate import (
    ENOUGH_ROWS,
    NUMBER,
    UNTELLING,
    Candidate,
    Finding,
)
from thoth_pipeline.privacy.detection.identifying import (
    by_phrase,
    holds_notes,
    is_name,
    names_people,
    qualifiers,
)
from thoth_pipeline.privacy.detection.sensitive import sensitive_of_people
from thoth_pipeline.privacy.detection.subjects import KEY_WORDS, Subject
from thoth_pipeline.privacy.detection.vocabulary import PEOPLE, WORDS
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.word_lists import NUMBERS

_HOLDERS = PEOPLE - {"user", "owner", "author"}
"""Those whose records have account numbers. A `user` may only have typed the record in."""
_NOT_PEOPLE = WORDS["events"] | WORDS["things"]
_LOGINS = {"account", "account name", "ident", "identifier", "identity", "principal"}
_POINT = re.compile(r"(?:SRID=\d+;)?(?:POINT ?)?\(?-?\d+\.\d{3,}[, ]+-?\d+\.\d{3,}\)?")
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d+/=$-]{20,}")
_HASH = re.compile(r"[\da-fA-F]{32,}")


def kind_in_records(each: Candidate) -> str | None:
    if each.is_time:
        return None
    if (each.says(WORDS["coordinates"]) and each.has_shape(NUMBER)) or each.has_shape(_POINT):
        return "coordinates"
    is_text = each.column.dimension_type == "string"
    if is_text and holds_notes(each.column.name) and _keeps_private_notes(each.subject):
        return "notes"
    if is_text and each.words[-1:] == ("reason",) and each.subject.is_named({"leave", "absence"}):
        return "notes"
    if _is_outside_id(each):
        return "identifier"
    kind = sensitive_of_people(each.column.name)
    if kind == "salary" and each.subject.is_of_staff:
        return kind
    if kind and "birth_date" in each.subject.personal.values() and not each.subject.is_people:
        return kind
    return "test_result" if _is_mark(each) else None


def judge_names(each: Candidate) -> Finding:
    """Names in a table that already holds somebody's name, e-mail address or phone number."""
    if not each.is_text or each.is_harmless:
        return Finding()
    if names.are_of_things(each.values):
        return Finding()
    if is_name(each.column.name) and _is_beside_contact(each):
        return Finding("name", doubtful=True)
    is_unknown = not (each.is_key or each.says(UNTELLING) or each.says(WORDS["events"]))
    is_unique = each.filled >= ENOUGH_ROWS and not each.repeats
    if each.subject.names_someone and is_unknown and is_unique and each.looks_like_names:
        return Finding("unique_text", doubtful=True)
    return Finding()


def is_token(each: Candidate) -> bool:
    if each.is_text and _is_what_its_table_keeps(each):
        return True
    if not each.has_shape(_TOKEN) or each.has_shape(value_shapes.UUID):
        return False
    if each.subject.is_named(WORDS["credentials"]) or each.says({"session", "sid"}):
        return not each.is_harmless
    return each.says({"hash", "key", "code"}) and not each.is_key and each.has_shape(_HASH)


def _is_what_its_table_keeps(each: Candidate) -> bool:
    """`api_tokens.key` or `sessions.data`, whatever the values look like."""
    subject = each.subject
    if subject.is_list or not subject.is_headed_by(WORDS["secrets"]):
        return False
    own = {word for word in each.words if not among(word, {"session", *WORDS["secrets"]} - {"key"})}
    if subject.is_headed_by({"session"}):  # a course has sessions too
        return each.statistics.free_text and bool(own) and own <= {"data", "payload", "value"}
    return (
        bool(own) and own <= {"key", "value", "code", "hash", "data", "text"} and not each.repeats
    )


def is_account_name(each: Candidate) -> bool:
    """`identifier` beside a password, or `identity` in `login_attempts`."""
    if each.column.dimension_type != "string" or value_shapes.are_ids(each.values):
        return False
    return " ".join(each.words) in _LOGINS and each.subject.has_credentials


def holds_pay(subject: Subject) -> bool:
    """Its rows are what somebody was paid."""
    if subject.is_named(WORDS["pay"]):
        return not subject.is_people and any(names_people(c.name) for c in subject.table.columns)
    if not subject.is_named(WORDS["payments"]) or subject.is_people:
        return False
    return subject.is_of_staff or ("salary" in subject.personal.values() and subject.is_records)


def _keeps_private_notes(subject: Subject) -> bool:
    """A note on an order is about the order. One on a visit or a leave is about the person."""
    if subject.is_people or subject.is_clinical:
        return True
    if subject.is_named(WORDS["private"]) or subject.is_named(PEOPLE):
        return True
    return subject.is_of_staff and not subject.is_named(_NOT_PEOPLE)


def _is_outside_id(each: Candidate) -> bool:
    """`account_no`, `patient_number` or `external_id`."""
    subject, own = each.subject, set(each.words)
    if each.says(WORDS["quantities"]) or each.says(WORDS["lists"]):
        return False
    # `no_accounts` counts them, but `numero_conto` does not.
    is_numbered = each.says(NUMBERS) and each.words[0] not in NUMBERS - {"numero", "nr"}
    if is_numbered and each.says(WORDS["patients"]):
        return True
    if each.is_key or (each.column.name in subject.referenced and not is_numbered):
        return False
    if not (subject.is_people or subject.names_someone or subject.belongs_to(_HOLDERS)):
        return False
    if each.says(WORDS["outside ids"]) and own <= WORDS["outside ids"] | KEY_WORDS:
        return True
    if own <= NUMBERS:
        return is_numbered and subject.is_named(WORDS["numbered"])
    if each.words[-1] in ("account", "konto", "conto"):
        return each.is_long_number
    return is_numbered and each.says(WORDS["numbered"] - {"doc", "document"})


def _is_beside_contact(each: Candidate) -> bool:
    """`ship_name` beside `ship_address`, or `name` beside `email` in a table of comments."""
    subject, whose = each.subject, tuple(w for w in each.words if w not in WORDS["name"])
    is_own = all(len(word) <= 2 for word in whose)
    if is_own and (subject.is_named(WORDS["things"]) or subject.is_named({"account"})):
        return False
    contacts = (n for n, kind in subject.personal.items() if kind in ("email", "phone", "address"))
    return any(by_phrase(name) and qualifiers(name) == whose for name in contacts)


def _is_mark(each: Candidate) -> bool:
    subject = each.subject
    is_exam = subject.is_named(WORDS["exams"]) or subject.belongs_to(WORDS["learners"])
    if not (each.words and subject.belongs_to(PEOPLE)):
        return False
    if not each.is_measured:  # `B` or `Pass`. In a table of pupils, a grade is their year.
        is_of_learner = subject.belongs_to(WORDS["learners"]) and not subject.is_people
        return is_of_learner and each.is_text and each.words[-1] in WORDS["marks"]
    if subject.is_named(WORDS["exams"]) and each.words[-1:] == ("value",):
        return subject.belongs_to(WORDS["learners"])
    return each.says(WORDS["marks"]) and (is_exam or (subject.is_details and subject.is_of_staff))
