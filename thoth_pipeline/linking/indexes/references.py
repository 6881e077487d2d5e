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
    homes: dict[tuple[str, Words], set[int]] = defaultdict(set)
    for number in np.unique(families).tolist():
        area, name, identified = tables[number]
        # `hr_staff` answers to `staff_id`, and to its first column, such as `badge_no`.
        for subject in (_stemmed(name), _stemmed(name[1:]), *identified[:1]):
            homes[area, subject].add(number)

    @cache
    def parents(area: str, subject: Words) -> set[int]:
        """A role may come first, as in `billing_address_id`."""
        endings = (homes.get((area, subject[start:])) for start in range(len(subject)))
        found: set[int] = next(filter(None, endings), set())
        return found if len(found) <= MAX_PARENTS else set()

    trust: dict[tuple[int, int], float] = {}
    for child, table in enumerate(tables):
        for subject in filter(None, table.identified):
            for parent in (found := parents(table.area, subject)) - {families[child]}:
                trust[child, parent] = max(trust.get((child, parent), 0), len(found) ** -0.5)
    return np.array([*trust], np.int32).reshape(-1, 2), np.array([*trust.values()], np.float32)


def _stemmed(name: Sequence[str]) -> Words:
    return tuple(stems(word)[0] for word in name)
