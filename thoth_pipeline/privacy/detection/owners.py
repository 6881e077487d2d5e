"""Whose rows a table holds, as far as its joins and the names of its keys lead to people."""

from collections.abc import Mapping
from dataclasses import replace

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.privacy.detection.identifying import telling_words
from thoth_pipeline.privacy.detection.subjects import KEY_WORDS, Subject
from thoth_pipeline.privacy.detection.vocabulary import WORDS, name_words


def with_owners(subjects: Mapping[TableRef, Subject]) -> dict[TableRef, Subject]:
    """Each subject, knowing which of its columns lead to people.

    `pid` leads to `patient_data` if that is the name of its key, even where no join was found.
    """
    by_table = {ref.name: role for ref, each in subjects.items() if (role := _role(each))}
    if not by_table:
        return dict(subjects)
    by_key = {
        name.casefold(): by_table[ref.name]
        for ref, each in subjects.items()
        if ref.name in by_table and each.is_people
        for name in _own_keys(each)
    }
    tables = frozenset(word.removesuffix("s") for ref in subjects for word in name_words(ref.name))
    linked = {}
    for ref, each in subjects.items():
        named = {c.name: by_key.get(c.name.casefold()) for c in each.table.columns}
        joined = {column: by_table.get(parent) for column, parent in each.parents.items()}
        owners = {column: role for column, role in (named | joined).items() if role}
        is_linked = owners or each.is_records
        linked[ref] = replace(each, owners=owners, table_words=tables) if is_linked else each
    return linked


def _role(subject: Subject) -> str | None:
    """A word for those whom its rows stand for. A visit stands for its patient."""
    if not subject.is_people:
        is_visit = subject.is_named(WORDS["visits"]) and subject.is_clinical
        return "patient" if is_visit else None
    if subject.is_named(WORDS["patients"]):
        return "patient"
    if subject.is_named(WORDS["staff"]):
        return "employee"
    if subject.is_named({"user"}) or subject.has_credentials:
        return "user"
    return "person" if subject.is_surely_people else None


def _own_keys(subject: Subject) -> list[str]:
    """What a column that leads to it would be called: `pid`, `emp_number` or `account_id`."""
    initial = "".join(telling_words(subject.table.name))[:1]
    keys = {*subject.table.primary_key, *subject.referenced}
    keys |= {c.name for c in subject.table.columns if c.name.casefold() == f"{initial}id"}
    is_composite = len(subject.table.primary_key) > 1
    telling = (key for key in keys if not (is_composite or KEY_WORDS.issuperset(name_words(key))))
    singular = subject.table.name.removesuffix("s")
    return [
        *telling,
        *(form.format(singular) for form in ("{}", "{}_id", "{}id", "id_{}", "fk_{}")),
    ]
