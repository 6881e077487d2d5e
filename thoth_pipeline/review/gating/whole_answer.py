"""The decisions and the files that a whole answer stands for, from the current phase to F7.

The tables, output columns, values and formulas of F4 all follow from the SQL, so nobody is asked
for them one by one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.catalog.sentences import description
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.review.gating.widgets import Proposed, Section
from thoth_pipeline.review.phases import PHASES
from thoth_pipeline.review.queries.catalog_dependencies import reliance_of
from thoth_pipeline.review.queries.findings import check_statement
from thoth_pipeline.review.queries.statements import Composer, bare_names
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.decision_names import resolve
from thoth_pipeline.review.sessions.definitions import read_definitions
from thoth_pipeline.review.sessions.drafts import FINAL_SQL, PLAN, QUESTION, Question, one_line
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.check import SqlCheck
from thoth_pipeline.sql.tracing.relations import Slot


@dataclass
class WholeAnswer:
    session: Session
    state: State
    proposed: Proposed
    sql: str
    notes: Sequence[str] = ()
    """The compiler's notes, such as which of two paths it joined by."""

    @cached_property
    def files(self) -> dict[str, str]:
        files = {FINAL_SQL: self.sql}
        if not self.state.reached("F4"):
            files[QUESTION] = Question(self.state.question.text, self.assumptions).markdown()
        if self.state.drafts.plan and not self._keeps_plan:
            files[PLAN] = "[]"
        return files

    @cached_property
    def assumptions(self) -> tuple[str, ...]:
        state, history = self.state, self.state.history
        if state.reached("F4"):
            return tuple(state.question.assumptions)
        # After going back from a signed answer, the file still holds that answer's assumptions.
        outdated = state.phase != "F3" and history.last_approved(kinds.PhaseApproved.of("F3"))
        listed = (
            *(() if outdated else state.question.assumptions),
            *(each.words for each in history.standing(kinds.ConceptClarified)),
            *self.proposed.assumptions,
            *(f"The answer leaves out “{each}”." for each in self.proposed.left_out),
        )
        return tuple(dict.fromkeys(filter(None, map(one_line, listed))))

    @cached_property
    def by_phase(self) -> dict[str, list[Choice]]:
        """For each phase that is still open, its choices. Its approval comes after them."""
        phases = PHASES[PHASES.index(self.state.phase) :]
        made: dict[str, list[Choice]] = {phase: [] for phase in phases}
        for word in self.proposed.left_out:
            made[phases[0]].append(kinds.NoteAdded.on(word, "Left out of the answer."))
        for word in self.proposed.covered:
            made[phases[0]].append(kinds.NoteAdded.on(word, "The answer covers it."))
        home = "F4" if "F4" in made else "F7"
        accepted = self.session.workflow.phase(home).accepted
        linked = (*self._promotions(), *self._values, *self._formulas)
        made[home] += [each for each in linked if each.type in accepted]
        return made

    def decisions(self, sentence: str) -> list[Choice]:
        """Every decision from the current phase up to the signature."""
        listed = []
        for phase, choices in self.by_phase.items():
            listed += choices
            if phase == "F7":
                approval = kinds.SqlApproved.of(phase)
                listed.append(approval.model_copy(update={"detail": sentence}))
            skips = phase == "F6" and not self._keeps_plan
            listed.append((kinds.PhaseSkipped if skips else kinds.PhaseApproved).of(phase))
        return listed

    @property
    def tables(self) -> list[str]:
        refs = (self._wholes.get(ref, ref) for ref in self._check.lineage.tables)
        return [ref.display(self._catalog.dialect) for ref in dict.fromkeys(refs)]

    @property
    def sections(self) -> tuple[Section, ...]:
        excluded = self.state.curation.excluded_columns
        listed = {
            "Assumptions": (*self.assumptions, *self.notes),
            "Tables": self.tables,
            "Joins": reliance_of(self._check.lineage, self._catalog).joins,
            "Values": [each.subject for each in self._values],
            "Formulas": [each.words for each in self._formulas],
            "Output columns": self._outputs,
            "Shown although you excluded them": [n for n in self._check.outputs if n in excluded],
        }
        return tuple(Section(title=title, items=tuple(v)) for title, v in listed.items() if v)

    @cached_property
    def _composer(self) -> Composer:
        return Composer(self.session, self.state)

    @property
    def _catalog(self) -> Catalog:
        return self._composer.catalog

    @cached_property
    def _keeps_plan(self) -> bool:
        planned = {name.casefold() for name in self.state.drafts.plan}
        is_read = planned & bare_names(self._composer.parse(self.sql))
        return bool(planned) and (self.state.reached("F7") or bool(is_read))

    @cached_property
    def _check(self) -> SqlCheck:
        statement = self._composer.statement(self.sql) if self._keeps_plan else self.sql
        return check_statement(self._composer, self.state, statement)

    @cached_property
    def _wholes(self) -> dict[TableRef, TableRef]:
        """For each member of a family that is read whole, the family: `events_*` is named once."""
        read = defaultdict(list)
        for ref in self._check.lineage.tables:
            if family := self._catalog.details(ref).family:
                read[family].append(ref)
        return {ref: f.ref for f, refs in read.items() if len(refs) == f.size for ref in refs}

    @cached_property
    def _outputs(self) -> list[str]:
        dialect, merged = self._catalog.dialect, {}
        for ref, column in self._check.lineage.outputs:
            several = self._catalog.details(self._wholes[ref]) if ref in self._wholes else None
            if several and any(each.name == column for each in several.columns):
                merged[ref.display(dialect, column)] = several.ref.display(dialect, column)
        return list(dict.fromkeys(merged.get(name, name) for name in self._check.outputs))

    def _promotions(self) -> Iterator[Choice]:
        """A table that the reviewer excluded stays so, and the SQL that reads it is refused."""
        curation = self.state.curation
        for name in self.tables:
            if name not in (*curation.tables, *curation.excluded_tables):
                yield kinds.TablePromoted.on(name, description(self._catalog.table(name)))
        for name in self._outputs:
            column = resolve(self._catalog, name, "column").column
            if column and name not in curation.columns:
                yield kinds.ColumnPromoted.on(name, description(column))

    @cached_property
    def _values(self) -> list[Choice]:
        """The texts that a stored column is compared with."""
        check, found = self._check, dict[Choice, None]()
        for test in check.parsed.tree.find_all(exp.EQ, exp.NEQ, exp.In) if check.parsed else ():
            sides = list(test.iter_expressions())
            texts = [each.name for each in sides if each.is_string and each.name.strip()]
            for slot in (check.lineage.meanings.get(id(each)) for each in sides):
                at = slot.value.origin if isinstance(slot, Slot) else None
                if at and at.column.dimension_type == "string":
                    name = at.table.ref.display(self._catalog.dialect, at.column.name)
                    found |= {kinds.GroundedValue(name, text).as_choice(): None for text in texts}
        return list(found)

    @cached_property
    def _formulas(self) -> list[Choice]:
        """The defined measures and segments that it names, so that redefining one is noticed."""
        parts = self.proposed.parts
        if not parts or (self.proposed.sql and not self.proposed.repairs):
            return []
        text = " ".join([*parts.expressions, *parts.filters, *parts.segments])
        named = set(re.findall(r"[\w.]+", re.sub(r'["`\[\]]', "", text).casefold()))
        return [
            kinds.FormulaApproved.on(name, each.formula)
            for name, each in read_definitions(
                self.session.project, self.session.connection
            ).items()
            if each.formula and name.casefold() in named
        ]
