"""What a table is about, by its name, by the personal columns that it holds, and by its keys."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from thoth_pipeline.model.profile import ColumnStatistics
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection import value_shapes
from thoth_pipeline.privacy.detection.identifying import (
    by_phrase,
    is_login,
    names_an_actor,
    names_people,
    qualifiers,
    telling_words,
)
from thoth_pipeline.privacy.detection.vocabulary import (
    NAMES_KEPT,
    PEOPLE,
    WORDS,
    mentions,
    name_words,
)
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.word_lists import CODES, IDENTIFIERS, NUMBERS
from thoth_pipeline.text.words import fold

KEY_WORDS = IDENTIFIERS | CODES | NUMBERS | {"rowid"}
OF_A_PERSON = {"name", "birth_date", "national_id", "email", "phone"}
"""A table that holds one of these for itself is about people, unless its name says otherwise."""
_PATIENTS = WORDS["patients"] | {"encounter"}
_SUBJECTS = PEOPLE | {"subject", "pid", "visit"}
_NOT_PEOPLE = WORDS["things"] | WORDS["events"]
_NOT_STAFF = PEOPLE - WORDS["staff"] - {"user"}
_HAPPENINGS = WORDS["events"] | WORDS["settings"]
_LOGS = {"log", "audit", "history", "change"}
_NOBODYS = WORDS["things"] - WORDS["somebody's things"]
GENERATION = 25
"""Years. Birth dates spread over more, and the dates of a company's records seldom do."""


@dataclass(frozen=True)
class Subject:
    table: Table
    statistics: Mapping[str, ColumnStatistics]
    parents: Mapping[str, str]
    """For each column that a join leads from, the name of the table that it leads to."""
    referenced: Set[str] = frozenset()
    """The columns that joins lead to."""
    owners: Mapping[str, str] = field(default_factory=dict)
    """For each column that leads to people, a word for them: `patient`, `employee` or `user`."""
    table_words: Set[str] = frozenset()
    """Of the names of all tables, without a final s. Empty where the others are not known."""

    def values(self, column: Column) -> list[str]:
        found = self.statistics.get(column.name)
        listed = (*found.sample_values, found.minimum, found.maximum) if found else ()
        return list(dict.fromkeys(filter(None, (each and each.strip() for each in listed))))

    @cached_property
    def personal(self) -> dict[str, str]:
        """The kinds of the columns that surely are, without those that nobody has filled in."""
        return {
            name: each.personal
            for name, each in self.statistics.items()
            if each.personal and not each.doubtful and not _is_blank(each)
        }

    @cached_property
    def is_people(self) -> bool:
        """Each row is a person, or a part of one such as an address."""
        if (named := _named_for_people(self.table.name)) is not None:
            return named
        if any(self._is_own(name, kind) for name, kind in self.personal.items()):
            return True
        return any(map(self._shows_gender, self.table.columns)) or self._has_names_and_births()

    @cached_property
    def is_surely_people(self) -> bool:
        """By more than an e-mail address or a phone number, which a shop or a club has too."""
        if not self.is_people:
            return False
        kinds = {kind for name, kind in self.personal.items() if self._is_own(name, kind)}
        only_contacts = kinds and kinds <= {"email", "phone", "national_id"}
        return bool(_named_for_people(self.table.name)) or not only_contacts

    @cached_property
    def is_details(self) -> bool:
        """Its rows say more about a person, as those of `user_devices` or `sshkey` do.

        It points at a person, and either it is named for them, or it points at nothing else and
        nothing points at it. A project also has an owner, but other tables point at it.
        """
        if self.is_list or self.is_headed_by(_HAPPENINGS) or self.is_named(_LOGS):
            return False
        own_key = self.table.primary_key if len(self.table.primary_key) == 1 else ()
        names = (
            c.name for c in self.table.columns if c.name not in own_key or c.name in self.owners
        )
        pointers = [n for n in names if n in self.parents or n in self.owners or _is_pointer(n)]
        people = [n for n in pointers if n in self.owners or names_people(n)]
        if all(map(_says_who_did_it, people)):
            return False
        if self.is_headed_by(_NOBODYS):
            return False
        others = (n for n in pointers if n not in people and n in self.parents)
        is_leaf = not self.referenced and all(_is_list(self.parents[name]) for name in others)
        return is_leaf or names_people(self.table.name)

    @cached_property
    def is_records(self) -> bool:
        """Its rows belong to people, as orders and visits do."""
        return self.is_people or self.belongs_to(PEOPLE) or self.names_someone or self.is_clinical

    @cached_property
    def is_clinical(self) -> bool:
        """Its rows belong to patients."""
        if self.belongs_to(_PATIENTS):
            return True
        if self.is_named({"result"}) and self.is_named({"lab", "procedure"}):
            return True
        return self.is_named(WORDS["surely clinical"]) and self.belongs_to(_SUBJECTS)

    @cached_property
    def is_of_staff(self) -> bool:
        """Its rows belong to staff and to nobody else, unlike a sale, which also has a buyer."""
        return self.belongs_to(WORDS["staff"]) and not self.belongs_to(_NOT_STAFF)

    @cached_property
    def names_someone(self) -> bool:
        kinds = {kind for name, kind in self.personal.items() if not is_login(name)}
        if self.is_headed_by(WORDS["things"]):  # a shop has a phone, but no birthday
            return "birth_date" in kinds
        return not OF_A_PERSON.isdisjoint(kinds)

    @cached_property
    def has_credentials(self) -> bool:
        return self.is_named(WORDS["credentials"]) or "secret" in self.personal.values()

    @property
    def is_list(self) -> bool:
        """Of kinds or codes, as `customer_types` is."""
        return _is_list(self.table.name)

    def is_named(self, listed: Set[str]) -> bool:
        return mentions(self.table.name, listed) and not self.is_list

    def is_headed_by(self, listed: Set[str]) -> bool:
        """By the last word of its name that says anything: `orders` in `customer_orders_v2`."""
        return among("".join(telling_words(self.table.name)[-1:]), listed)

    def belongs_to(self, people: Set[str]) -> bool:
        return any(among(word, people) for word in self._owner_words)

    @cached_property
    def _owner_words(self) -> set[str]:
        """The last words of what it is named for and of what it points at: `patient`, `visit`."""
        keys = (c.name for c in self.table.columns if _is_pointer(c.name))
        names = (*keys, *self.parents.values())
        owners = {word for name in names for word in _subject_words(name)[-1:]}
        owners.update(self.owners.values())
        own = name_words(self.table.name)
        is_thing = _is_list(self.table.name) or among("".join(own[-1:]), WORDS["things"])
        return owners if is_thing else owners.union(own)

    def _is_own(self, name: str, kind: str) -> bool:
        """`email` is the row's own, where `notify_email` and `author_name` are somebody else's."""
        if kind not in OF_A_PERSON or (
            kind == "name" and not by_phrase(name) and names_people(name)
        ):
            return False
        if not by_phrase(name) and (names_an_actor(name) or mentions(name, WORDS["held"])):
            return False
        if kind == "name" and not by_phrase(name):
            return not WORDS["name"].isdisjoint(name_words(name)) or len(self.personal) > 1
        if is_login(name):
            return not qualifiers(name) and "secret" in self.personal.values()
        if kind in ("email", "phone") and self.is_named({"account"}):  # as often a company
            return False
        own = name_words(self.table.name)
        whose = qualifiers(name) if by_phrase(name) else ()
        return kind == "birth_date" or all(len(w) <= 4 or among(w, {*own, *_OWN}) for w in whose)

    def _shows_gender(self, column: Column) -> bool:
        if column.dimension_type != "string":
            return False
        if not WORDS["gender"].isdisjoint(name_words(column.name)[-1:]):
            return True
        found = self.statistics.get(column.name)
        if not found or not 2 <= len(found.sample_values) <= 3:
            return False
        values = set(map(fold, found.sample_values))
        is_pair = "m" in values or max(map(len, values)) > 1 or not "".join(values).isascii()
        return values <= WORDS["gender values"] - {"other", "unknown"} and is_pair

    def _has_names_and_births(self) -> bool:
        """In a language that no list knows: dates a generation apart, beside columns of words."""
        texts = [c for c in self.table.columns if c.dimension_type == "string"]
        times = (c for c in self.table.columns if c.dimension_type == "time")
        if len(texts) < 2 or not any(spans_lifetimes(c.name, self.values(c)) for c in times):
            return False
        return sum(_are_single_words(self.values(column)) for column in texts) >= 2


_OWN = {"home", "work", "mobile", "primary", "private", "personal", "numero", "numer", "indirizzo"}


def _is_blank(statistics: ColumnStatistics) -> bool:
    return bool(statistics.row_count) and 0 in (
        statistics.distinct_count,
        statistics.max_text_length,
    )


@lru_cache(NAMES_KEPT)
def _says_who_did_it(column_name: str) -> bool:
    """`created_by`, `create_uid` or `author_id`, unlike `user_id`."""
    return mentions(column_name, WORDS["by"] | WORDS["moments"] | WORDS["doers"])


def spans_lifetimes(name: str, values: Sequence[str]) -> bool:
    years = [] if mentions(name, WORDS["moments"]) else value_shapes.years(values)
    return bool(years) and max(years) - min(years) >= GENERATION


def _are_single_words(values: Sequence[str]) -> bool:
    return len(values) > 3 and all(v.isalpha() and not v.islower() and len(v) > 2 for v in values)


@lru_cache(NAMES_KEPT)
def _named_for_people(table_name: str) -> bool | None:
    """None where the name does not say."""
    if _is_list(table_name):
        return False
    parts = list(telling_words(table_name))
    if not parts:
        return mentions(table_name, WORDS["profiles"]) or None
    if among(parts[-1], WORDS["profiles"]) and not mentions(" ".join(parts), WORDS["things"]):
        return True
    while (
        len(parts) > 1 and among(parts[-1], WORDS["parts of a person"]) and parts[-1] not in PEOPLE
    ):
        parts.pop()
    if names_people(parts[-1]):
        return True
    telling = parts[-1:] if names_people(table_name) else parts
    return False if any(among(word, _NOT_PEOPLE) for word in telling) else None


@lru_cache(NAMES_KEPT)
def _is_list(table_name: str) -> bool:
    return mentions(table_name, WORDS["lists"])


@lru_cache(NAMES_KEPT)
def _is_pointer(column_name: str) -> bool:
    """`patient_id`, `fk_user` or just `patient`."""
    parts = name_words(column_name)
    return not KEY_WORDS.isdisjoint(parts) or (len(parts) == 1 and parts[0] in _SUBJECTS)


@lru_cache(NAMES_KEPT)
def _subject_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in telling_words(name) if word not in KEY_WORDS)
