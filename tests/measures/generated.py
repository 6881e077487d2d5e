"""Random schemas, data and queries, each query beside the rows that the reference gives."""

from datetime import date, datetime, timedelta

from tests.measures import reference
from tests.measures.reference import Check, Column, Measure, Table
from thoth_pipeline.measures.query import GRAINS, Query

FIRST_DAY = date(2023, 12, 20)
CALLS = {
    "sum": "sum({}.amount)",
    "avg": "avg({}.amount)",
    "max": "max({}.amount)",
    "rows": "count({}.*)",
    "count": "count({}.amount)",
    "distinct": "count(distinct {}.amount)",
    "median": "median({}.amount)",
    "p70": "percentile_disc(0.7) within group (order by {}.amount)",
}


def some_day(random):
    """Often the first or the last of a month."""
    day = FIRST_DAY + timedelta(random.randrange(135))
    return random.choice([day, day, day.replace(day=1), day.replace(day=1) - timedelta(1)])


def random_tables(random, prefix):
    """Stars, chains and diamonds, with null keys, null values and tables without rows."""
    tables = {}
    for number in range(random.randint(3, 5)):
        table = Table(f"{prefix}t{number}")
        for role in range(random.choice([1, 1, 2]) if tables else 0):
            table.parents[f"role{number}{role}"] = random.choice(list(tables))
        for key in range(random.choice([0, 4, 8, 12, 12, 16, 16, 20])):
            at = datetime.combine(some_day(random), datetime.min.time())
            row = {
                "kind": random.choice(["a", "b", "c"]),
                "amount": random.randint(-3, 9),
                "at": at + timedelta(hours=random.choice([0, 12, 23])),
            }
            for column, parent in table.parents.items():
                row[column] = random.choice([r["id"] for r in tables[parent].rows] or [None])
            nulled = {name: None if random.random() < 0.12 else v for name, v in row.items()}
            table.rows.append({"id": key * 7 + 100 * number, **nulled})
        tables[table.name] = table
    return tables


def with_labels(random, tables, prefix):
    """And a table that only a linking table leads to. A pair may be there twice."""
    owner = next(iter(tables.values()))
    labels = Table(f"{prefix}labels")
    labels.rows = [
        {"id": 900 + n, "kind": k, "amount": n, "at": None} for n, k in enumerate("aabc")
    ]
    links = Table(f"{prefix}links", {"owner": owner.name, "label": labels.name}, is_linking=True)
    for key in range(2 * len(owner.rows)):
        ends = {"owner": random.choice(owner.rows)["id"], "label": random.choice(labels.rows)["id"]}
        links.rows.append({"id": 2000 + key, **ends})
    return {labels.name: labels, **tables, links.name: links}


def script(tables):
    lines = []
    for table in tables.values():
        keys = "".join(f", {c} INTEGER REFERENCES {p} (id)" for c, p in table.parents.items())
        own = "" if table.is_linking else ', kind VARCHAR(5), amount INTEGER, "at" TIMESTAMP'
        columns = f"id INTEGER PRIMARY KEY{own}{keys}"
        lines.append(f"CREATE TABLE {table.name} ({columns});")
        if rows := ", ".join(f"({', '.join(map(literal, row.values()))})" for row in table.rows):
            lines.append(f"INSERT INTO {table.name} VALUES {rows};")
    return "\n".join(lines)


def literal(value):
    return "NULL" if value is None else str(value) if isinstance(value, int) else f"'{value}'"


def routes(tables, start, goal):
    """Those that only go up; else down, then up; else up, down and up."""

    def walk(name, route, seen):
        if name == goal:
            yield route
            return
        ups = [(column, parent, True) for column, parent in tables[name].parents.items()]
        downs = [
            (c, t.name, False) for t in tables.values() for c, p in t.parents.items() if p == name
        ]
        for step in ups + downs:
            if step[1] not in seen:
                yield from walk(step[1], (*route, step), seen | {step[1]})

    def turns(route):
        ways = [up for _, _, up in route]
        return [way for at, way in enumerate(ways) if not at or way != ways[at - 1]]

    found = list(walk(start, (), {start}))
    for shapes in ([[], [True]], [[False], [False, True]], [[True, False], [True, False, True]]):
        if fitting := [route for route in found if turns(route) in shapes]:
            return fitting
    return []


def random_query(random, tables):
    """A query, and its rows by key. In their place, the names of the refusals that are right."""
    names, refusals = [name for name in tables if not tables[name].is_linking], set()
    grain = random.choice([None, None, *GRAINS])
    period = tuple(sorted(some_day(random) for _ in "ab")) if random.random() < 0.6 else None
    fill = bool(grain and period) and random.random() < 0.3

    def reached(root, table, name, to_one):
        found = routes(tables, root, table)
        if len(found) != 1:
            refusals.add("CompetingPaths" if found else "NoPath")
        elif to_one and not all(up or tables[to].is_linking for _, to, up in found[0]):
            refusals.add("WouldRepeat")
        return Column(table, name, found[0] if found else ())

    def condition():
        tested = [
            ("kind", "=", "a"),
            ("kind", "<>", "b"),
            ("amount", ">", 2),
            ("id", "IS NULL", None),
        ]
        on_time = [] if period else [("at", random.choice(["<=", ">", "="]), some_day(random))]
        return random.choice(names), *random.choice(tested + on_time)

    def test_for(root, table, name, operator, value):
        return Check(reached(root, table, name, False), operator, value)

    def sql(table, name, operator, value):
        return f'{table}."{name}" {operator} {"" if value is None else literal(value)}'

    measures, texts = [], []
    for _ in range(random.choice([1, 1, 2, 3])):
        root, function = random.choice(names[1:]), random.choice(list(CALLS))
        own = condition() if random.random() < 0.25 else None
        text = CALLS[function].format(root) + (f" FILTER (WHERE {sql(*own)})" if own else "")
        over_time = random_over_time(random, grain, period)
        if over_time[:1] == ("closing",):
            text = f"closing({', '.join((text, *(f'{root}.{c}' for c in (AT, *over_time[1:]))))})"
        elif over_time:
            span = " ".join(map(str, over_time[1:]))
            text = f"{over_time[0]}({text}{f', {span!r}' if span else ''})"
        measures.append(Measure(root, function, own and test_for(root, *own), over_time))
        texts.append(text)
    roots = {measure.table for measure in measures}
    # Distinct counts and extremes may be split by a child. The reference leaves that out.
    splits = random.sample(names[:3], random.choice([0, 1, 1, 2]))
    filters = [condition() for _ in range(random.choice([0, 0, 1, 2]))]
    dimensions = {root: [reached(root, table, "kind", True) for table in splits] for root in roots}
    tests = {root: [test_for(root, *each) for each in filters] for root in roots}
    query = Query(
        measures=[*texts, f"{texts[0]} / {texts[-1]}"],
        dimensions=[f"{table}.kind" for table in splits]
        + ([f"metric_time:{grain}"] if grain else []),
        filters=[sql(*each) for each in filters],
        period=period and {"start": period[0], "end": period[1]},
        fill=fill,
    )
    is_linked = any(not up for each in dimensions.values() for c in each for _, _, up in c.route)
    if ("WouldRepeat" in refusals and any(m.function in ("distinct", "max") for m in measures)) or (
        is_linked and any(m.test for m in measures)  # a FILTER beyond the link is refused
    ):
        return random_query(random, tables)
    if refusals:
        return query, refusals
    rows = reference.answer(tables, measures, dimensions, tests, grain, period, fill)
    return query, {
        key: [*row, row[0] / row[-1] if row[-1] and row[0] is not None else None]
        for key, row in rows.items()
    }


AT = '"at"'


def random_over_time(random, grain, period):
    plain = [(), (), (), (), ("closing",), ("closing", "kind")]
    shifted = [("running",), ("running", "month"), ("running", 10, "day"), ("running", 1, "month")]
    shifted += [
        ("previous", 2, "week"),
        *([] if grain == "week" else [("previous", 1, "month")] * 2),
    ]
    return random.choice(plain + (shifted if period else []))
