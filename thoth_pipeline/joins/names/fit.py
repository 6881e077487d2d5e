"""How well a column's name fits the name of a table, or of its key."""

from functools import lru_cache
from typing import NamedTuple

from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.matching import Words, common_start, is_one_of, match
from thoth_pipeline.joins.names.naming import Name

NAMED = 0.65
"""From this score up a name is that of the table, if with a role or an abbreviation."""


class Fit(NamedTuple):
    score: float = 0
    """1 for `customer_id` and `customers`, and less for each of the differences below."""
    spelling: float = 0
    """Of the words that met: 1 for the same words, less for abbreviations and synonyms."""
    extra_words: int = 0
    """`billing` in `billing_address_id`."""
    unsaid_words: int = 0
    """Those of the table that neither the column nor the column's own table has."""
    same_ending: bool = False
    """Both end in the same word, as `type_id` and `content_type` do."""
    completed: bool = False
    """The column's table says the rest, as for `payment.status_id` and `payment_status`."""
    other_module: bool = False
    """It fits only without the name of a module that the column's table is not in."""


NO_FIT = Fit()


def table_fit(name: Name, own_table: Words, readings: tuple[Words, ...]) -> Fit:
    """For a column of `own_table`, the best fit to any reading of another table's name."""
    shared, best = common_start(own_table, readings[0]), NO_FIT
    prefixes = [len(readings[0]) - len(reading) for reading in readings]
    module = max(prefix for prefix in prefixes if prefix <= shared)
    for prefix, reading in zip(prefixes, readings, strict=True):
        fit = words_fit(name, own_table[module:], reading)
        if fit.score and prefix > module:  # only within a module does its name go without saying
            fit = fit._replace(score=0.94 * fit.score, other_module=True)
        best = max(best, fit)
    return best


def words_fit(name: Name, own_table: Words, target: Words) -> Fit:
    met = match(name.stem, target)
    if not met.quality or (met.quality < 0.5 and met.extra):
        return NO_FIT
    if all(word.isdecimal() or word in met.extra for word in name.stem):  # `line_2` and `sheet_2`
        return NO_FIT
    return _fit(name, own_table if met.missing else (), target)


@lru_cache(maxsize=1 << 16)
def _fit(name: Name, own_table: Words, target: Words) -> Fit:
    met = match(name.stem, target)
    # In the table `product`, `category_id` is as good as `product_category_id`.
    context = match(own_table, met.missing)
    elsewhere = own_table[:1] == context.extra[:1] != target[:1]
    unsaid = met.missing if elsewhere else context.missing
    extra = [word for word in met.extra if word not in role_words.TABLE_NOISE]
    score = min(1, met.quality + 0.05) * (0.93 if met.missing else 1)
    if unsaid:
        score *= (0.65 if target[-1] in unsaid else 0.8) * 0.85 ** len(unsaid)
    if extra:  # `customer_type` and `order_count` do not refer to a customer or an order
        score *= 0.3 if name.measure or is_one_of(extra, role_words.ASPECTS) else 0.75
    same_ending = name.stem[-1] not in met.extra and target[-1] not in met.missing
    completed = bool(met.missing) and not (unsaid or extra)
    return Fit(score, met.quality, len(extra), len(unsaid), same_ending, completed)
