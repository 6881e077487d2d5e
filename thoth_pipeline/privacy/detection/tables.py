"""Judging whole tables, once each column has been judged by itself and the joins are known."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.profile import ColumnStatistics
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.detection import of_records, value_shapes
from thoth_pipeline.privacy.detection.candidate import Candidate, Finding
from thoth_pipeline.privacy.detection.clinical import judge_clinical
from thoth_pipeline.privacy.detection.identifying import holds_things
from thoth_pipeline.privacy.detection.key_values import holds_values, key_columns, kind_among_keys
from thoth_pipeline.privacy.detection.of_people import is_outside_id, judge_details, judge_of_people
from thoth_pipeline.privacy.detection.owners import with_owners
from thoth_pipeline.privacy.detection.roster import Roster
from thoth_pipeline.privacy.detection.subjects import Subject
from thoth_pipeline.privacy.detection.vocabulary import WORDS, mentions, name_words
from thoth_pipeline.privacy.references import ColumnRef

Statistics = Mapping[TableRef, Mapping[str, ColumnStatistics]]
KNOWN_NAME = "known_name"
"""The kind of a column that holds names, logins or numbers which another one lists."""


def judge_tables(
    tables: Iterable[Table], statistics: Statistics, joins: Iterable[Join], roster: Roster
) -> dict[ColumnRef, Finding]:
    parents: dict[TableRef, dict[str, str]] = defaultdict(dict)
    referenced: dict[TableRef, set[str]] = defaultdict(set)
    pointing: set[ColumnRef] = set()
    for join in joins:
        pointing.update((join.child, name) for name in join.child_columns)
        if join.status == "accepted":
            parents[join.child] |= dict.fromkeys(join.child_columns, join.parent.name)
            referenced[join.parent].update(join.parent_columns)
    findings: dict[ColumnRef, Finding] = {}
    subjects = {
        t.ref: Subject(t, statistics[t.ref], parents[t.ref], referenced[t.ref])
        for t in tables
        if t.ref in statistics
    }
    subjects = with_owners(subjects)
    by_name = {ref.name: subject for ref, subject in subjects.items()}
    pay = {ref.name for ref, subject in subjects.items() if of_records.holds_pay(subject)}
    for ref, subject in subjects.items():
        found = judge_table(subject)
        if ref.name in pay or (pay and _itemizes(subject, pay)):
            amounts = (each.column.name for each in _candidates(subject) if each.is_measured)
            found |= dict.fromkeys(amounts, Finding("salary"))
        found |= _by_listed_keys(subject, by_name)
        # What a join leads from is as personal as its parent, and no more.
        listed = (n for n in _holding_names(subject, roster) if (ref, n) not in pointing)
        found |= dict.fromkeys(listed if roster else (), Finding(KNOWN_NAME))
        findings |= {(ref, name): finding for name, finding in found.items()}
    return findings


def judge_table(subject: Subject) -> dict[str, Finding]:
    """By column name, for those that were not found personal by themselves."""
    if not (subject.is_records or subject.has_credentials):
        return {}
    judged = ((each.column.name, _judge(each)) for each in _candidates(subject))
    return {name: finding for name, finding in judged if any(finding)}


def _candidates(subject: Subject) -> Iterator[Candidate]:
    for column in subject.table.columns:
        found = subject.statistics.get(column.name)
        # A document was judged field by field.
        if found and not found.personal and found.personal_fields is None:
            yield Candidate(subject, column)


def _judge(each: Candidate) -> Finding:
    is_flag = each.column.dimension_type == "boolean" or value_shapes.are_flags(each.values)
    if is_flag or each.points_elsewhere or not (each.values or each.statistics.free_text):
        return Finding()
    if of_records.is_token(each):
        return Finding("secret")
    if of_records.is_account_name(each):
        return Finding("login")
    if each.subject.is_records and (kind := of_records.kind_in_records(each)):
        return Finding(kind)
    if each.subject.is_clinical and (found := judge_clinical(each)).personal:
        return found
    if each.subject.is_people:
        return judge_of_people(each)
    if each.subject.is_details and (found := judge_details(each)).personal:
        return found
    if each.subject.is_records and each.says(WORDS["carried"]) and is_outside_id(each):
        return Finding("identifier", doubtful=True)
    return of_records.judge_names(each)


def _by_listed_keys(subject: Subject, by_name: Mapping[str, Subject]) -> dict[str, Finding]:
    """`custom_values.value`, where a join leads to `custom_fields`, and that lists `Phone`."""
    parents = (by_name.get(name) for name in subject.parents.values())
    lists = [each for each in parents if each and each.is_headed_by(WORDS["lists of keys"])]
    keys = [key for each in lists for c in key_columns(each.table) for key in each.values(c)]
    held = (each.column for each in _candidates(subject) if holds_values(each.column))
    kinds = ((c.name, kind_among_keys(subject.table, c, keys)) for c in (held if keys else ()))
    return {name: Finding(kind) for name, kind in kinds if kind}


def _holding_names(subject: Subject, roster: Roster) -> Iterator[str]:
    for column in subject.table.columns:
        found = subject.statistics.get(column.name)
        if not found or found.personal:
            continue
        is_text = column.dimension_type == "string"
        may_name = is_text and not holds_things(subject.table.name, column.name)
        if (may_name and roster.fills(found.sample_values)) or (
            roster.numbers and roster.has_numbers(found.sample_values or subject.values(column))
        ):
            yield column.name


def _itemizes(subject: Subject, parents: set[str]) -> bool:
    """As `payslip_lines` does `payslips`."""
    named = (name_words(name)[-1:] for name in parents.intersection(subject.parents.values()))
    return mentions(subject.table.name, {word.removesuffix("s") for each in named for word in each})
