"""Where names alone say that a table refers to another: `orders.customer_id` to `customers`.

These stand in for the joins that no scan could measure, but only to rank tables.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from thoth_pipeline.linking.arrays import Floats, Ints
from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.word_lists import CODES, ENDS_LIKE_AN_IDENTIFIER, IDENTIFIERS, NUMBERS

MARKS = IDENTIFIERS | CODES | NUMBERS
MAX_PARENTS = 8
"""A name that fits more tables than this leads nowhere in particular."""

_GLUED_MARK = re.compile("(?<=...)(id|key|code)$")

Words = tuple[str, ...]


class NamedTable(NamedTuple):
    area: str
    name: Words
    identified: Sequence[Words]
    """For each column, what `identified_by` says."""


def identified_by(name: Words) -> Words:
    """The stems of what a column such as `order_id` or `custkey` identifies, if anything."""
    bare = [word for word in name if word not in MARKS]
    if len(bare) == len(name) and ENDS_LIKE_AN_IDENTIFIER.isdisjoint(name[-1:]):
        bare = [*bare[:-1], _GLUED_MARK.sub("", "".join(bare[-1:]))]
    return _stemmed(bare) if any(bare) and tuple(bare) != name else ()


def find_references(tables: Sequence[NamedTable], families: Ints) -> tuple[Ints, Floats]:
    """Rows of child and parent, and the trust in each: the less, the more parents fit the name."""
    called: dict[tuple[str, Words], set[int]] = defaultdict(set)
    keyed: dict[tuple[str, Words], set[int]] = defaultdict(set)
    for number in np.unique(families).tolist():
        area, name, identified = tables[number]
        # `hr_staff` answers to `staff_id`, and to its first column, such as `badge_no`.
        called[area, _stemmed(name)].add(number)
        called[area, _stemmed(name[1:])].add(number)
        keyed[area, next(iter(identified), ())].add(number)

    @cache
    def parents(area: str, subject: Words) -> dict[int, float]:
        for start in range(len(subject)):  # a role may come first, as in `billing_address_id`
            named = called.get((area, subject[start:]), set())
            if found := named | keyed.get((area, subject[start:]), set()):
                return _sharing(found) | _sharing(named)
        return {}

    trust: dict[tuple[int, int], float] = {}
    for child, (table, head) in enumerate(zip(tables, families.tolist(), strict=True)):
        for subject in filter(None, table.identified):
            for parent, share in parents(table.area, subject).items():
                if parent != head:
                    trust[child, parent] = max(trust.get((child, parent), 0), share)
    return np.array([*trust], np.int32).reshape(-1, 2), np.array([*trust.values()], np.float32)


def _sharing(parents: set[int]) -> dict[int, float]:
    return {each: len(parents) ** -0.5 for each in parents} if len(parents) <= MAX_PARENTS else {}


def _stemmed(name: Sequence[str]) -> Words:
    return tuple(stems(word)[0] for word in name)
