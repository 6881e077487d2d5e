"""The amount of a table's row, where no measure defines it."""

from dataclasses import dataclass

from thoth_pipeline.linking.drafting.tables import Column, Table
from thoth_pipeline.linking.drafting.wording import ORDERED, WORDS


@dataclass(frozen=True)
class Amount:
    sql: str
    columns: tuple[Column, ...]
    strength: float
    is_guess: bool = False
    gross: str | None = None
    """Before the discount, if `sql` takes one off."""


def amount_of(table: Table) -> Amount | None:
    """A total, or else the quantity times the price that the row itself records."""
    figures = [
        each for each in table.columns if each.is_figure and each.number not in table.tables.avoided
    ]
    advised = [each for each in figures if each.number in table.tables.advised]
    if len(advised) == 1:
        return Amount(advised[0].sql, (advised[0],), 1.2)
    figures = [each for each in figures if not each.has_word("lesser_amounts")]
    totals = [c for c in figures if c.has_word("amounts") and not c.has_word("quantities")]
    if totals:
        totals.sort(key=_rank)
        return Amount(totals[0].sql, (totals[0],), 1, is_guess=len(totals) > 1)
    prices, quantity = _prices(table), quantity_of(table)
    if prices and quantity:
        return _line(table, prices, quantity)
    if prices:
        return Amount(prices[0].sql, (prices[0],), 0.6, is_guess=len(prices) > 1)
    listed = [price for link in table.parents for price in _prices(table.tables.at(link.parent))]
    if listed and quantity:  # today's list price need not be what was charged
        return Amount(f"{quantity.sql} * {listed[0].sql}", (quantity, listed[0]), 0.55, True)
    return None


def quantity_of(table: Table) -> Column | None:
    found = (c for c in table.columns if c.is_figure and c.has_word("quantities"))
    return next((each for each in found if not each.has_word("lesser_amounts")), None)


def sells(table: Table, word: str = "") -> float:
    """How surely its rows are the sales that `word` speaks of."""
    is_cash = table.is_called("payments")
    fit = 1 if is_cash == (word in WORDS["cash"]) else 0.85
    is_outgoing = table.is_called("outgoings")
    return fit * (0.5 if is_outgoing else 1 if table.is_sale else 0.55)


def _rank(column: Column) -> tuple[int, int]:
    name, listed = "".join(column.words), ORDERED["amounts"]
    return next((at for at, word in enumerate(listed) if word in name), len(listed)), len(name)


def _prices(table: Table) -> list[Column]:
    found = [
        c
        for c in table.columns
        if c.is_figure and c.has_word("prices") and not c.has_word("lesser_amounts")
    ]
    return sorted(found, key=lambda each: "list" in each.words)


def _line(table: Table, prices: list[Column], quantity: Column) -> Amount:
    columns, sql = (prices[0], quantity), f"{prices[0].sql} * {quantity.sql}"
    discounts = [c for c in table.columns if c.is_figure and c.has_word("discounts")]
    if not discounts:
        return Amount(sql, columns, 0.95, len(prices) > 1)
    discount = discounts[0]
    if not discount.details.is_fraction:  # a percentage? Money for a unit, or for the line?
        return Amount(sql, columns, 0.95, True)
    off = f"coalesce({discount.sql}, 0)" if discount.details.null_count else discount.sql
    return Amount(f"{sql} * (1 - {off})", (*columns, discount), 0.95, len(prices) > 1, sql)
