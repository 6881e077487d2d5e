"""Questions of a few words that span several joins, which the public questions lack.

"Customers in Canada" names one table, and holds a value from another that is three joins away.
"""

import random
from collections import defaultdict

from benchmarks.linking_data import plain
from thoth_pipeline.text.words import words

BY_NAME = ("{things} per {other}", "Number of {things} by {other}", "{things} of each {other}")
BY_VALUE = ("{things} in {value}", "How many {things} for {value}?", "List the {value} {things}")
MAX_STEPS = 3


def terse_questions(catalog, count):
    chance, parents = random.Random(catalog.connection), defaultdict(set)
    tables = {table.display: table for table in catalog.scanned_tables()}
    for join in catalog.joins():
        child, parent = (ref.display(catalog.dialect) for ref in (join.child, join.parent))
        # Nobody asks who last changed a row nearly as often as schemas record it.
        if join.origin == "declared" and child != parent and "user" not in parent.lower():
            parents[child].add(parent)
    questions = {}
    for _ in range(count if parents else 0):
        path = [chance.choice(sorted(parents))]
        for _ in range(chance.randint(1, MAX_STEPS)):
            if further := sorted(parents.get(path[-1], set()) - set(path)):
                path.append(chance.choice(further))
        first, last = tables[path[0]], tables[path[-1]]
        samples = (value for column in last.columns for value in column.sample_values)
        values = [value for value in samples if value.istitle() and value.isalpha()]
        text = chance.choice(BY_NAME + BY_VALUE * 2 if values else BY_NAME).format(
            things=" ".join(words(first.name)),
            other=" ".join(words(last.name)),
            value=chance.choice(values or [""]),
        )
        questions.setdefault(text, list(map(plain, path)))
    return [{"db": catalog.connection, "text": text, "tables": t} for text, t in questions.items()]
