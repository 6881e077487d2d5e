"""One table's rows, each once, with what their children say about them.

A condition on the many side is tested against a list of keys, so it never repeats a row. A
dimension beyond a linking table comes from a list of distinct pairs, so a row is in a group once.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from thoth_pipeline.measures.fields import Condition, Field, Value
from thoth_pipeline.measures.joined import Joined
from thoth_pipeline.measures.links import Path, repeats
from thoth_pipeline.measures.relations import Relation, Relations
from thoth_pipeline.measures.statement import Names
from thoth_pipeline.measures.table_roles import is_linking
from thoth_pipeline.project.errors import Refused


class Rows(Joined):
    @cached_property
    def _matches(self) -> dict[tuple[Condition, ...], str]:
        return {}

    @cached_property
    def _linked(self) -> dict[Path, list[Condition]]:
        """For each way to a linking table that the groups go by, the conditions that it took in."""
        return {}

    def groups(
        self, dimensions: Mapping[str, Value], filters: Sequence[Condition]
    ) -> dict[str, str]:
        """The SQL of each dimension. A filter on categories also limits the categories listed."""
        linked: dict[Path, dict[str, Value]] = defaultdict(dict)
        for name, value in dimensions.items() if self._counted else ():
            if branch := self._through_links(value):
                linked[branch][name] = value
        paired: dict[str, str] = {}
        for branch, values in linked.items():
            own = [c for c in filters if set(map(self._branch, c.value.holes)) == {branch}]
            paired |= self._pair(branch, values, own)
        return {name: paired.get(name) or self.sql(value) for name, value in dimensions.items()}

    def _through_links(self, value: Value) -> Path:
        """Its branch, if nothing but linking tables gives a row several such values."""
        branches = set(map(self._branch, value.holes))
        many = (s for f in value.holes for s in self.path(f) if self._why_many((s,)))
        is_linked = all(not s.up and s.link.pairs and is_linking(s.end, self._links) for s in many)
        return branches.pop() if is_linked and len(branches) == 1 else ()

    def _pair(
        self, branch: Path, values: Mapping[str, Value], filters: list[Condition]
    ) -> dict[str, str]:
        """Joins a CTE with each film beside each of its categories, and gives its columns."""
        statement, before, key, names = (
            self._statement,
            branch[:-1],
            branch[-1].near_columns,
            Names(),
        )
        owner = start = self._links.start_of(branch[-1])
        if before and filters and not any(each.needs_a_row for each in filters):
            # `category.id IS NULL` also holds for a payment without a film, so start from payments.
            before, start, key = (), self._root, self._root_key()
        inner = self._inner(before)
        own, theirs = (
            [rows._stored(rows.alias_of(before), start, name) for name in key]
            for rows in (self, inner)
        )
        keys = dict(zip(map(names.new, key), theirs, strict=True))
        headers = {name: names.new(name) for name in values}
        columns = keys | {headers[name]: inner.sql(value) for name, value in values.items()}
        where = inner.conditions(filters, in_where=True)
        where += dict.fromkeys(filter(None, map(inner._row_exists, filters)))
        nullable = {name: statement.nullable(sql) for name, sql in columns.items()}
        sql = statement.select(nullable, inner.source, where, start="SELECT DISTINCT")
        cte = statement.add(f"{owner.name}_groups", sql)
        listed = [f"{cte}.{statement.quote(name)}" for name in keys]
        self._join_cte(cte, own, listed)
        self._linked[branch] = filters
        self._matches.update({(each,): f"{listed[0]} IS NOT NULL" for each in filters})
        split_by = next(iter(values.values())).holes[0]
        statement.overlaps = True
        statement.notes.append(
            f"A row of {owner.name} can have several values of {split_by}. It counts once under "
            "each, so the groups can add up to more than the total."
        )
        return {name: f"{cte}.{statement.quote(header)}" for name, header in headers.items()}

    def _root_key(self) -> tuple[str, ...]:
        key = _key(self._root, self._fields.relations)
        self._rely_on_key(self._root, key, self._fields.relations.marking(self._root))
        return key

    def _inner(self, start: Path) -> "Rows":
        return Rows(self._statement, self._fields, self._root, self._lifted, start=start)

    def conditions(self, conditions: Sequence[Condition], in_where: bool = False) -> list[str]:
        """Those on one child table must hold for the same row of it."""
        plain, groups = [], list[tuple[set[Path], list[Condition]]]()
        for condition in conditions:
            branches = set(filter(None, map(self._branch, condition.value.holes)))
            if not branches:
                plain.append(self._where(condition) if in_where else self.sql(condition.value))
                continue
            if paired := branches & self._linked.keys():
                plain.append(self._paired_test(condition, paired.pop(), in_where))
                continue
            linked = [group for group in groups if group[0] & branches]
            groups = [group for group in groups if group not in linked]
            branches = branches.union(*(group[0] for group in linked))
            groups.append((branches, [*(c for group in linked for c in group[1]), condition]))
        return list(dict.fromkeys(plain)) + [
            self._has_match(branches, tuple(group), in_where) for branches, group in groups
        ]

    def _paired_test(self, condition: Condition, branch: Path, in_where: bool) -> str:
        if in_where and condition in self._linked[branch]:
            return self._matches[condition,]
        raise Refused(
            f"{self._counted} is split through {self._links.end_of(branch[-1]).name}, so a "
            "condition on what lies beyond that table must be a filter of its own."
        )

    def _where(self, condition: Condition) -> str:
        sql = self.sql(condition.value)
        if condition.needs_a_row and condition.value.holes:
            self._require(self.path(condition.value.holes[0]))
        return sql

    def _branch(self, field: Field) -> Path:
        """Its path as far as the first join that can repeat a row, and is not made already."""
        path = self.path(field)
        for at, step in enumerate(path, 1):
            if path[:at] not in self._aliases and self._why_many((step,)):
                return path[:at]
        return ()

    def _has_match(
        self, branches: set[Path], conditions: tuple[Condition, ...], in_where: bool
    ) -> str:
        if conditions in self._matches:
            return self._matches[conditions]
        branch, root = min(branches, key=len), self._root
        paths = [self.path(each) for c in conditions for each in c.value.holes]
        step, statement = branch[-1], self._statement
        if (
            step.link.pairs
            and any(each.needs_a_row for each in conditions)
            and all(path[: len(branch)] == branch for path in paths)
        ):
            inner = self._inner(branch)
            own, theirs = self._keys(step, self.alias_of(branch[:-1]), inner._aliases[branch])
            names = step.far_columns
            self._require(branch[:-1] if in_where else ())
        else:  # `orders.id IS NULL` holds for a customer without orders, so start from customers
            inner, names = self._inner(()), self._root_key()
            own, theirs = (
                [statement.column(rows._aliases[()], root, name) for name in names]
                for rows in (self, inner)
            )
        where = [*inner.kept(), *map(inner._where, conditions)]
        where += dict.fromkeys(filter(None, map(inner._row_exists, conditions)))
        columns = dict(zip(names, map(statement.nullable, theirs), strict=True))
        child = self._links.end_of(step).name
        # IN is faster, but not every engine takes it for several columns or in an aggregate.
        is_listed = in_where and len(names) == 1
        start = "SELECT" if is_listed else "SELECT DISTINCT"
        cte = statement.add(
            f"matching_{child}", statement.select(columns, inner.source, where, start=start)
        )
        keys = [f"{cte}.{statement.quote(name)}" for name in names]
        parent = self._links.start_of(step).name
        note = f"A row of {parent} counts once if any of its rows of {child} meets the condition."
        if all(self._asks_for_a_row(each) for each in conditions):
            statement.notes.append(note)
        if is_listed:
            return f"{own[0]} IN (SELECT {keys[0]} FROM {cte})"
        self._join_cte(cte, own, keys)
        self._matches[conditions] = f"{keys[0]} IS NOT NULL"
        return self._matches[conditions]

    def _asks_for_a_row(self, condition: Condition) -> bool:
        """`orders.shipped_at IS NULL` is about orders. Only a column that no order leaves empty,
        such as its id, can ask for the customers without any.
        """
        fields = condition.value.holes
        return condition.needs_a_row or not any(map(self._is_always_filled, fields))

    def _is_always_filled(self, field: Field) -> bool:
        relation, details, path = field.place.relation, field.details, self.path(field)
        keys = (
            self._fields.relations.catalog.details(relation.table.ref).keys
            if relation.table
            else ()
        )
        named = (
            *relation.source.grain,
            *next(iter(keys), ()),
            *(path[-1].far_columns if path else ()),
        )
        is_declared = details is not None and (details.primary_key or not details.nullable)
        return is_declared or field.column.casefold() in map(str.casefold, named)

    def _row_exists(self, condition: Condition) -> str | None:
        """That the child's row which a condition tests is not the nulls of a LEFT JOIN."""
        children = set[Path]()
        for path in map(self.path, condition.value.holes):
            many = [at for at, step in enumerate(path, 1) if self._why_many((step,))]
            children.add(path[: max(many, default=0)])
        child = children.pop()
        if children or not child or condition.needs_a_row or not self._asks_for_a_row(condition):
            return None
        step, keys = child[-1], child[-1].far_columns
        return (
            f"{self._stored(self.alias_of(child), self._links.end_of(step), keys[0])} IS NOT NULL"
            if keys
            else None
        )


def _key(relation: Relation, relations: Relations) -> tuple[str, ...]:
    grain = tuple(relation.stored.get(name.casefold(), "") for name in relation.source.grain)
    keys = relations.catalog.details(relation.table.ref).keys if relation.table else ()
    for key in (*keys, grain):
        has_nulls = any(each and each.null_count for each in map(relation.details, key))
        if key and all(key) and not has_nulls and not repeats(relation, key):
            return key
    raise Refused(
        f"That condition needs a key of {relation.name}, and none is known. State its `grain`."
    )
