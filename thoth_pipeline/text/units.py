"""Units, as a question says them ("2 hours") and as a column's name does (`wait_minutes`)."""

from collections.abc import Sequence
from typing import NamedTuple


class Unit(NamedTuple):
    quantity: str
    size: float
    """In the quantity's base unit, such as seconds."""


MONEY, CENTS = Unit("money", 1), Unit("money", 0.01)
_LISTED = {
    Unit("time", 0.001): "milliseconds millisecond ms millis",
    Unit("time", 1): "seconds second secs sec secondi",
    Unit("time", 60): "minutes minute mins minuti minuto",
    Unit("time", 3600): "hours hour ore ora",
    Unit("time", 86400): "days day giorni giorno",
    Unit("time", 604800): "weeks week settimane settimana",
    Unit("months", 1): "months month mesi mese",
    Unit("months", 12): "years year anni anno",
    Unit("mass", 1): "grams gram grammi g",
    Unit("mass", 1000): "kilograms kilogram kilos kilo kg chili",
    Unit("mass", 1e6): "tonnes tonne tonnellate",
    Unit("length", 0.001): "millimetres millimeters millimetri mm",
    Unit("length", 0.01): "centimetres centimeters centimetri cm",
    Unit("length", 1): "metres meters metri",
    Unit("length", 1000): "kilometres kilometers chilometri km",
    MONEY: "dollars dollar dollari usd euros euro eur gbp",
    CENTS: "cents cent centesimi pence",
}
UNITS = {word: unit for unit, listed in _LISTED.items() for word in listed.split()}


def unit_in(name_words: Sequence[str]) -> Unit | None:
    """The last that a name holds: `amount_eur_cents` is in cents, and `per_cent` is not."""
    pairs = zip(["", *name_words], name_words, strict=False)
    found = [UNITS[word] for before, word in pairs if word in UNITS and before != "per"]
    return found[-1] if found else None


def conversion(said: Unit | None, kept: Unit | None) -> float | None:
    """What turns a number in the unit that was `said` into the one that is `kept`, if known."""
    return said.size / kept.size if said and kept and said.quantity == kept.quantity else None
