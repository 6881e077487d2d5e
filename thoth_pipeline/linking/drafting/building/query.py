"""A whole query, for one choice of the table whose rows are measured."""

from thoth_pipeline.linking.drafting.building.dates import choose_date
from thoth_pipeline.linking.drafting.building.figures import Measure, write_figure
from thoth_pipeline.linking.drafting.building.filters import (
    Filter,
    comparison,
    scale_of,
    write_bound,
    write_other,
    write_tests,
)
from thoth_pipeline.linking.drafting.building.groups import write_group
from thoth_pipeline.linking.drafting.building.money import amount_of
from thoth_pipeline.linking.drafting.building.reading import Reading
from thoth_pipeline.linking.drafting.parsing.phrases import Test
from thoth_pipeline.linking.drafting.parsing.pieces import Name, Piece
from thoth_pipeline.linking.drafting.parsing.request import Figure, Request
from thoth_pipeline.linking.drafting.tables import Column
from thoth_pipeline.measures.dates import Dates
from thoth_pipeline.measures.query import Dimension, Grain, NamedMeasure, Order, Period, Query


class QueryWriter:
    def __init__(self, request: Request, reading: Reading) -> None:
        self._request, self.reading = request, reading
        self._dimensions: list[Dimension] = []
        self._filters: list[str] = []
        self._period: Period | None = None
        self._repeats = False
        self._each_row: Piece | None = None
        """The group that has one row of the root each."""

    def write(self) -> Query | None:
        request, reading = self._request, self.reading
        self._add_groups()
        self._add_time()
        subject = request.subject.head if request.subject and request.subject.names else None
        written = {
            f: write_figure(reading, f, subject, repeats=self._repeats) for f in request.figures
        }
        measures = {figure: measure for figure, measure in written.items() if measure}
        if not measures:
            return None
        if not reading.has_discounts or (request.net and request.gross):
            reading.unused += filter(None, [request.net, request.gross])
        conditions = self._conditions()
        for figure, measure in measures.items():
            if figure.bound and self._dimensions:
                scale = scale_of(reading, figure.bound, measure.sql)
                self._filters.append(comparison(measure.sql, figure.bound, scale))
                if figure.bound.is_percent:  # the figure may be a fraction
                    reading.doubt(figure.bound)
            elif figure.bound:  # "how many have more than 5" takes a query within a query
                reading.doubt(figure.bound)
        first = next(iter(measures))
        self._doubt_idle_figures(measures)
        if any(
            measures[first].sql == f"count(distinct {each.sql.partition(' = ')[0]})"
            for each in conditions
        ):
            measures[first] = Measure(f"count({reading.root.sql}.*)")  # "how many A grades"
        if self._each_row and measures[first].sql == f"count({reading.root.sql}.*)":
            reading.lose(self._each_row)
        if reading.picks_one_row and measures[first].sql == f"count({reading.root.sql}.*)":
            reading.doubt(reading.picks_one_row)  # "how many programmers" is no count of jobs
        if reading.counted_in_child and not (
            reading.is_root_named
            or reading.root.is_bridge
            or (reading.root.is_sale and amount_of(reading.root))
        ):
            reading.doubt(reading.counted_in_child)
        measures[first] = self._accumulated(self._as_share(measures[first], conditions))
        self._filters += [each.sql for each in conditions]
        self._filters += [f"{each.sql} IS NOT NULL" for each in reading.needed]
        ranked = measures.get(request.ranked_by or first, measures[first])
        direction = request.direction if self._dimensions else None
        distinct = {each.sql: each for each in measures.values()}.values()
        names = [each.name for each in distinct]
        return Query(
            measures=tuple(
                NamedMeasure(expr=m.sql, name=m.name)
                if m.name and names.count(m.name) == 1
                else m.sql
                for m in distinct
            ),
            dimensions=tuple(dict.fromkeys(self._dimensions)),
            filters=tuple(dict.fromkeys(self._filters)),
            period=self._period,
            order_by=(Order(field=ranked.sql, direction=direction),) if direction else (),
            limit=request.limit if direction else None,
        )

    def _doubt_idle_figures(self, measures: dict[Figure, Measure]) -> None:
        """One that only repeats another, or that is 1 in every group, is not what was asked."""
        heads: dict[str, Name] = {}
        ones = {
            f"count(distinct {each.field})" for each in self._dimensions if not each.granularity
        }
        for figure, measure in measures.items():
            head = figure.head
            if head and (
                measure.sql in ones or heads.setdefault(measure.sql, head).text != head.text
            ):
                self.reading.doubt(head)

    def _add_groups(self) -> None:
        request = self._request
        may_repeat = all(
            each.function in ("min", "max") or not (each.head and each.head.is_figure)
            for each in request.figures
        )
        for phrase in (each for each in request.groups if each.names):
            group = write_group(
                self.reading, phrase, is_asked=phrase is request.subject, may_repeat=may_repeat
            )
            if group:
                self._dimensions += [Dimension(field=field) for field in group.fields]
                self._filters += group.filters
                if (group.is_each_row and phrase is not request.subject) or (
                    group.is_each_row and request.direction
                ):
                    self._each_row = phrase.head
                self._repeats |= not group.is_single

    def _add_time(self) -> None:
        request, reading = self._request, self.reading
        grains = [each.every for each in request.groups if each.every]
        averaged = [each.per.every for each in request.figures if each.per and each.per.every]
        asked: list[Piece] = [*grains, *request.days, *averaged, *filter(None, [request.trend])]
        if not asked:
            return
        whole_years = all(
            (not d.start or d.start.strftime("%m%d") == "0101")
            and (not d.end or d.end.strftime("%m%d") == "1231")
            for d in request.days
        )
        years_do = whole_years and not averaged and all(each.grain == "year" for each in grains)
        names = [each.name for each in request.others if not each.negation]
        head = request.figures[0].head
        names += [  # "orders were cancelled in June", but not "cancelled orders in June"
            each.name
            for each in request.tests
            if head and each.name.first > head.last and each.name.is_verb and not each.negation
        ]
        names += [name for each in request.figures for name in each.context]
        names += [name for each in request.groups if each.every for name in each.owners]
        column = choose_date(reading, asked[0], names, request.question.terms, years_do=years_do)
        if column is None:
            reading.unused += asked
            return
        grain: Grain | None = grains[-1].grain if grains else None
        reading.unused += grains[:-1]
        if len(request.days) > 1 and whole_years and not grain:  # "2023 and 2024"
            grain = "year"
        elif request.trend and not grain:
            grain = "month"
            reading.doubt(request.trend)
        if grain:
            self._dimensions.insert(
                0, Dimension(field=column.sql, granularity=None if column.is_year else grain)
            )
            self._filters += [f"{column.sql} IS NOT NULL"] * bool(column.details.null_count)
        if averaged:
            reading.period_sql = Dates(reading.tables.dialect).start_of(
                column.sql, averaged[0].grain
            )
        self._limit_days(column)

    def _limit_days(self, column: Column) -> None:
        days = self._request.days
        if not days:
            return
        starts, ends = [each.start for each in days], [each.end for each in days]
        is_narrowed = None in starts or None in ends  # "after 2020 and before 2024"
        start = (max if is_narrowed else min)(filter(None, starts), default=None)
        end = (min if is_narrowed else max)(filter(None, ends), default=None)
        covered = sum((d.end - d.start).days + 1 for d in days if d.start and d.end)
        if (
            start
            and end
            and (end < start or (not is_narrowed and covered != (end - start).days + 1))
        ):
            self.reading.unused += days
            end = max(start, end)
        if not column.is_year:
            self._period = Period(field=column.sql, start=start, end=end)
        elif start and end and start.year == end.year:
            self._filters.append(f"{column.sql} = {start.year}")
        else:
            self._filters += [
                f"{column.sql} {sign} {day.year}"
                for sign, day in ((">=", start), ("<=", end))
                if day
            ]

    def _conditions(self) -> list[Filter]:
        request, reading = self._request, self.reading
        described = [name for each in request.figures for name in each.context]
        described += [name for each in request.groups if each.names for name in each.context]
        others = [*request.others, *(Test(name) for name in described)]
        heads = [each.head for each in request.figures if each.head]
        heads += [each.head for each in request.groups if each.names]
        names = [*heads, *(each.name for each in others)]
        found = [
            *write_tests(reading, request.tests, names),
            *(write_bound(reading, each) for each in request.bounds),
        ]
        # The "supplier" of "by supplier country" must have led to that country.
        for name in (name for each in request.groups if each.names for name in each.context):
            if (
                name.kind == "table"
                and name not in reading.used
                and not any(m.table and m.table.node in reading.read for m in name.meanings)
            ):
                reading.doubt(name)
        said = {each.text for each in heads}
        absent = [
            write_other(reading, each, is_had=each in request.others and each.name.follows_article)
            for each in others
            if each.negation or each.name.text not in said
        ]
        if any(found) or request.days:  # "no orders in June" is not "no orders, and in June"
            starts = [each.first for each in (*request.days, *(t.name for t in request.tests))]
            reading.unused += [
                each.negation
                for each in others
                if each.negation  # nor is "not shipped to Spain" "not shipped, and to Spain"
                and (each.name.kind != "column" or any(0 < s - each.name.last < 3 for s in starts))
            ]
        conditions = list(filter(None, [*found, *absent]))
        compared = next((each.listed for each in conditions if each.listed), None)
        if request.compare and compared:
            self._dimensions.append(Dimension(field=compared))
        elif request.compare and not self._dimensions:
            reading.doubt(request.compare)
        return conditions

    def _as_share(self, measure: Measure, conditions: list[Filter]) -> Measure:
        """Of "what share of paid orders were late", "paid" is the whole and "late" the part."""
        share, head = self._request.share, self._request.figures[0].head
        if share is None:
            return measure
        part = [each for each in conditions if head and each.piece.first > head.last] or conditions[
            :
        ]
        if not (part and measure.is_plain and measure.sql.startswith(("sum", "count"))):
            self.reading.doubt(share)
            return measure
        # Customers who are counted in their orders are not all customers.
        if len(part) > 1 or self.reading.counted_table:
            self.reading.doubt(share)
        conditions[:] = [each for each in conditions if each not in part]
        kept = " AND ".join(each.sql for each in part)
        return Measure(f"100.0 * {measure.sql} FILTER (WHERE {kept}) / {measure.sql}", "percent")

    def _accumulated(self, measure: Measure) -> Measure:
        running = self._request.running
        if running and any(each.granularity for each in self._dimensions):
            return Measure(f"running({measure.sql})", "running_total")
        self.reading.unused += filter(None, [running])
        return measure
