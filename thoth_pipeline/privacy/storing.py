"""What a new scan may store, once its joins are known and while no mark can change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join
from thoth_pipeline.model.profile import MARKED, NO_VALUES, ColumnProfile, Profile
from thoth_pipeline.model.structure import ScanWarning, Table
from thoth_pipeline.privacy.detection.roster import Roster
from thoth_pipeline.privacy.detection.tables import judge_tables
from thoth_pipeline.privacy.inheritance import inherited
from thoth_pipeline.privacy.marks import privacy_path, read_privacy_file
from thoth_pipeline.privacy.references import ColumnRef, Copy, copies, with_references
from thoth_pipeline.privacy.verdicts import RULES, names_by_table, without_personal_fields
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import dialect_named


class Screened(NamedTuple):
    profile: Profile
    personal: Mapping[ColumnRef, str]
    """The kind of each personal column."""


def screen_profile(
    project: Project,
    tables: Sequence[Table],
    profile: Profile,
    joins: Sequence[Join],
    lineage: Sequence[Copy],
    roster: Roster,
) -> Screened:
    """Without the values that a column's table, a mark, the last scan or a join shows personal."""
    listed = read_privacy_file(project, profile.connection_id)
    overrides = listed.resolve(tables)
    entries: dict[TableRef, dict[str, ColumnProfile]] = defaultdict(dict)
    for entry in profile.columns.values():
        entries[entry.table][entry.column] = entry
    # A doubt about a view's column was already settled in the table that it reads.
    views = {table.ref for table in tables if table.kind == "view"}
    settled = {copy for (ref, _), copy in lineage if copy[0] in views and ref in entries}
    findings = {
        column: found
        for column, found in judge_tables(tables, entries, joins, roster).items()
        if column not in overrides and not (found.doubtful and column in settled)
    }
    earlier = inherited(project, profile.connection_id, listed, tables, entries, joins, lineage)
    kinds = {
        **{column: found.personal for column, found in findings.items() if found.personal},
        **{column: kind for column, kind in earlier.items() if column not in overrides},
        **{column: MARKED for column, personal in overrides.items() if personal},
        **{(e.table, e.column): e.personal for e in profile.columns.values() if e.personal},
    }
    kinds = with_references(kinds, copies(tables, joins, lineage), overrides)
    doubtful = {c for c, f in findings.items() if f.doubtful and f.personal == kinds.get(c)}
    dialect, columns = dialect_named(profile.driver), dict(profile.columns)
    for table, name in sorted(kinds.keys() | doubtful, key=str):
        # A view that is not profiled has no entry, and needs one to remember that it is personal.
        entry = entries[table].get(name) or ColumnProfile(
            table=table, column=name, native_type="", normalized_type=""
        )
        if not entry.personal:
            hidden = NO_VALUES | {"personal": kinds[table, name]} if (table, name) in kinds else {}
            changes = hidden | {"doubtful": (table, name) in doubtful}
            columns[table.display(dialect, name)] = entry.model_copy(update=changes)
    names = names_by_table(kinds)
    columns = {k: without_personal_fields(c, c.column, names[c.table]) for k, c in columns.items()}
    path = privacy_path(project, profile.connection_id).relative_to(project.root)
    unlisted = (c for c, kind in kinds.items() if kind == MARKED and c not in overrides)
    messages = [
        *(
            f"{path} lists {n}, and no scanned column has that name."
            for n in listed.unmatched(tables)
        ),
        *(_no_longer_listed(table.display(dialect, name), str(path)) for table, name in unlisted),
    ]
    warnings = (*profile.warnings, *(ScanWarning(message=text) for text in messages))
    update = {"columns": columns, "warnings": warnings, "privacy_rules": RULES}
    return Screened(profile.model_copy(update=update), kinds)


def _no_longer_listed(name: str, path: str) -> str:
    return (
        f"{name} was marked personal, and {path} no longer lists it. It stays withheld until you "
        f"run `tht privacy set {name} not-personal`."
    )
