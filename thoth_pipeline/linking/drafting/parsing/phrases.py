"""Pieces put together: each run of names, with the cues that speak of it."""

from dataclasses import dataclass, field
from itertools import pairwise

from thoth_pipeline.linking.drafting.parsing.cutting import AGGREGATES, GROUPING
from thoth_pipeline.linking.drafting.parsing.pieces import (
    Cue,
    Days,
    Every,
    Filler,
    Name,
    Number,
    Piece,
    Unknown,
)
from thoth_pipeline.linking.drafting.parsing.values import CATEGORY
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.text.numbers import COMPARATIVES

FAINTER = 0.7
"""A meaning with less than this share of another's score is no rival to it."""
RANKING = ("most", "least")
OF_THE_QUESTION = (
    "share",
    "trend",
    "running",
    "descending",
    "ascending",
    "compare",
    "net",
    "gross",
)
Cues = dict[str, Piece]


@dataclass(eq=False)
class Phrase:
    """ "The average invoice total": a cue, the head "total", and "invoice" that describes it."""

    cues: Cues
    names: list[Name] = field(default_factory=list)
    owners: list[Name] = field(default_factory=list)
    """The names after "of"."""
    every: Every | None = None
    joined_to: "Phrase | None" = None
    """The phrase before "and"."""
    head_is_first: bool = False
    is_listed: bool = False
    """It follows a comma."""

    @property
    def head(self) -> Name:
        figures = [each for each in self.names if each.kind == "measure"]
        return (figures or self.names)[0 if self.head_is_first else -1]

    @property
    def context(self) -> list[Name]:
        return [each for each in (*self.names, *self.owners) if each is not self.head]

    @property
    def pieces(self) -> list[Piece]:
        return [*self.names, *self.owners, *filter(None, [self.every])]

    def drop_generic_head(self) -> None:
        """ "Salary cost" is the salary, and "order volume" the number of orders."""
        if not (self.names and self.context):
            return
        head, other = self.head, self.context[0 if self.owners and len(self.names) == 1 else -1]
        figures = [
            m for m in other.meanings if m.column and m.kind == "column" and m.column.is_figure
        ]
        if head.text in WORDS["counts"] and other.kind == "table":
            self.cues["count"] = head
        elif (
            head.text in WORDS["things"]
            and other.kind == "table"
            and not (self.owners and head.meanings[0].score > 0.9)
        ):
            pass  # "staff members", and "members of staff" where no table has members
        elif other.is_figure and head.meanings[0].score < FAINTER * other.meanings[0].score:
            pass  # "gold medals", where there is a column `gold` and nothing about medals
        elif (
            head.text in WORDS["costs"] | WORDS["worth"]
            and (figures or other.is_figure)
            and (other.kind != "table" or other.meanings[0].score < 0.9)
        ):
            other.meanings = other.meanings if other.is_figure else figures
        else:
            return
        self.owners = [each for each in self.context if each is not other]
        self.names = [other]

    def cue(self, *roles: str) -> Piece | None:
        return next((self.cues[role] for role in roles if role in self.cues), None)


@dataclass(frozen=True)
class Test:
    """A name that keeps some rows: a stored value, a segment, or a flag."""

    name: Name
    negation: Piece | None = None
    conjunction: Piece | None = None
    """The "and" before it."""


class Phrases:
    def __init__(self, question: Question, pieces: list[Piece]) -> None:
        self.phrases: list[Phrase] = []
        self.tests: list[Test] = []
        self.numbers: list[Number] = []
        self.days: list[Days] = []
        self.loose: Cues = {}
        """The cues that belong to no phrase."""
        self.unused: list[Piece] = []
        self._question, self._pieces = question, pieces
        self._is_italian = question.language.names == ("italian",)
        self._waiting: Cues = {}
        self._open: Phrase | None = None
        self._after_of = False
        for at, (piece, following) in enumerate(pairwise([*pieces, Filler(-1, -1)])):
            if at and self._is_parted(pieces[at - 1], piece):
                self._close_clause(is_list=all(isinstance(p, Cue) for p in (pieces[at - 1], piece)))
            self._add(piece, following)
        self._close_clause()
        for phrase in self.phrases:
            head = phrase.head if phrase.names else None
            phrase.drop_generic_head()
            if head and head is not phrase.head and _is_lost(head, phrase.head):
                self.unused.append(head)

    def _is_parted(self, before: Piece, after: Piece) -> bool:
        words = self._question.words
        gap = self._question.text[words[before.last].end : words[after.first].start]
        return any(mark in gap for mark in ",;:?(")

    def _close_clause(self, *, is_list: bool = False) -> None:
        """The cues of "the minimum, maximum and average age" wait for their name."""
        self._let_go(*self._waiting.keys() - {"and", "or", *(AGGREGATES if is_list else ())})
        self._open, self._after_of = None, False

    def _let_go(self, *roles: str) -> None:
        for role in roles:
            if cue := self._waiting.pop(role, None):
                self.loose[role] = cue

    def _add(self, piece: Piece, following: Piece) -> None:
        if isinstance(piece, Cue):
            self._add_cue(piece, following)
        elif isinstance(piece, Name):
            self._add_name(piece, following)
        elif isinstance(piece, Every):
            self._add_every(piece)
        elif isinstance(piece, Unknown):
            self.unused.append(piece)
            if self._question.words[piece.first].text in WORDS["telling"]:
                self._open, self._after_of = None, False
        else:
            if not (self._after_of and isinstance(piece, Filler)):
                self._open, self._after_of = None, False
            if isinstance(piece, Days):
                self.days.append(piece)
                self._let_go(*GROUPING)
            if isinstance(piece, Number):
                self.numbers.append(piece)
            if isinstance(piece, Days | Number) and (
                negation := self._waiting.pop("negation", None)
            ):
                self.unused.append(negation)

    def _add_cue(self, cue: Cue, following: Piece) -> None:
        role, phrase = cue.role, self._open
        leads_on = isinstance(following, Name) and not self._is_parted(cue, following)
        if (
            role == "each"
            and "count" in self._waiting
            and self._question.words[cue.first].text == "of"
        ):
            role = "distinct"  # "the count of different types"
        if role == "of":
            self._after_of = phrase is not None
            return
        # "Valore medio", "order count", "invoice total".
        is_late = role in (*AGGREGATES, "distinct") and cue.first == cue.last
        is_late = is_late and not self._after_of and (self._is_italian or not leads_on)
        is_group = phrase and phrase.cue(*GROUPING) and not phrase.head.is_figure
        if phrase and is_late and not (is_group and (self._is_italian or not phrase.cue("by"))):
            phrase.cues.setdefault("worth" if role == "sum" and not self._is_italian else role, cue)
            return
        self._open, self._after_of = None, False
        if role in OF_THE_QUESTION:
            self.loose[role] = cue
        elif role == "and" and not self._waiting.keys().isdisjoint((*AGGREGATES, *RANKING)):
            self._waiting["both"] = cue
        elif role != "clause" and not (role == "which" and phrase):  # "customers who"
            if role in GROUPING:  # "How much did each ...": the amount is named later
                self._let_go(*AGGREGATES, "much", "which", *RANKING, "sort")
            self._waiting[role] = cue

    def _add_name(self, name: Name, following: Piece) -> None:
        is_grouped = any(role in self._waiting for role in GROUPING)
        goes_on = isinstance(following, Name) and not self._is_parted(name, following)
        others = [each for each in name.meanings if each.kind != "value"]
        is_literal = self._question.words[name.first].literal
        is_measured = not self._waiting.keys().isdisjoint(AGGREGATES)
        # "How many mortgages" counts those of that type, although they are loans too.
        is_kind = (
            "count" in self._waiting and name.kind == "value" and name.meanings[0].score >= CATEGORY
        )
        is_kind = is_kind and all(each.score < FAINTER * CATEGORY for each in others)
        if (is_grouped or is_measured) and others and not (goes_on or is_literal or is_kind):
            name.meanings = others
        stored = [each for each in name.meaning("value") if each.score >= CATEGORY]
        if stored and name.is_verb and goes_on:  # "paid invoices", beside an amount called `paid`
            name.meanings = [
                m for m in name.meanings if m in stored or (m.column and m.column.is_flag)
            ]
        if name.kind in ("value", "segment") or (name.is_flag and not is_grouped):
            self._add_test(name, goes_on)
            return
        name.meanings = others
        if name.kind != "column" and self._is_a_state(name, following):
            self.unused.append(name)
        superlative = (
            "most" if name.text in WORDS["high"] else "least" if name.text in WORDS["low"] else None
        )
        if superlative and self._waiting.keys().isdisjoint(RANKING):
            self._waiting[superlative] = name
        name.is_verb |= self._follows_its_subject(name, goes_on)
        phrase = None if self._follows_what_is_counted(name) else self._open
        stands_alone = (
            superlative
            or name.text in COMPARATIVES
            or (name.is_verb and not (is_grouped and goes_on))
        )
        if phrase and not stands_alone:
            (phrase.owners if self._after_of or phrase.owners else phrase.names).append(name)
        elif (
            stands_alone
            and goes_on
            and not superlative
            and not (name.is_figure and self._waiting.keys() & RANKING)
        ):
            self.phrases.append(Phrase({}, [name]))  # "how many shipped orders"
            if negation := self._waiting.pop("negation", None):
                self.phrases[-1].cues["negation"] = negation
        else:
            phrase = self._start()
            phrase.names.append(name)
            phrase.is_listed = self._question.text[
                : self._question.words[name.first].start
            ].endswith(", ")
            self._open = None if stands_alone else phrase

    def _is_a_state(self, name: Name, following: Piece) -> bool:
        """Products that "are on sale" or "went on order" need not be in any sale or order."""
        before = [word.text for word in self._question.words[: name.first][-2:]]
        is_bare = not (name.text.endswith("s") or isinstance(following, Name | Number))
        return (
            is_bare
            and len(before) == 2
            and before[0] in WORDS["linking_verbs"]
            and before[1] in WORDS["prepositions"]
        )

    def _follows_its_subject(self, name: Name, goes_on: bool) -> bool:
        """The "order" of "how much did each customer order"."""
        asks = any(w.text in WORDS["auxiliaries"] for w in self._question.words[: name.first])
        before = self._question.words[name.first - 1].text
        has_subject = before == "we" or (self._open is not None and bool(self._open.cue("each")))
        return asks and has_subject and not (goes_on or self._after_of or name.text.endswith("s"))

    def _follows_what_is_counted(self, name: Name) -> bool:
        """The "cost" of "how many wines cost over 50", but not the "reps" of "sales reps"."""
        phrase = self._open
        if not (phrase and phrase.cue("count")) or self._after_of or self._is_italian:
            return False
        return phrase.head.kind == "table" and phrase.head.text[-1] == "s" != name.text[-1]

    def _add_test(self, name: Name, goes_on: bool) -> None:
        negation = self._waiting.pop("negation", None)
        joints = [self._waiting.pop(role, None) for role in ("and", "or")]
        if self.tests and any(joints):
            negation = negation or (self.tests[-1].negation if name.kind == "value" else None)
        self.tests.append(Test(name, negation, joints[0]))
        if not goes_on:  # "tracks by Queen"
            self._waiting.pop("by", None)
            self._waiting.pop("per", None)

    def _add_every(self, every: Every) -> None:
        if every.recurs:
            self._waiting.pop("by", None)
            self.phrases.append(
                Phrase({"per" if "avg" in self._waiting else "by": every}, every=every)
            )
        else:
            self._start().every = every
            self._open, self._after_of = None, False

    def _start(self) -> Phrase:
        cues, self._waiting = self._waiting, {}
        if either := cues.pop("or", None):
            self.unused.append(either)
        joint = cues.pop("and", None)
        before = self.phrases[-1] if self.phrases and joint else None
        self.phrases.append(Phrase(cues, joined_to=before, head_is_first=self._is_italian))
        self._after_of = False
        return self.phrases[-1]


def _is_lost(dropped: Name, name: Name) -> bool:
    is_generic = any(dropped.text in WORDS[each] for each in ("counts", "things", "costs", "worth"))
    return not is_generic or _is_money_of_units(dropped, name)


def _is_money_of_units(dropped: Name, name: Name) -> bool:
    """The "value of stock" is money, which `units_in_stock` is not."""
    column = next((m.column for m in name.meanings if m.column and m.column.is_figure), None)
    words = set(column.words if column else ())
    money = WORDS["levels"] | WORDS["costs"] | WORDS["worth"]  # as in `unit_price`
    asks_money = dropped.text in (WORDS["costs"] | WORDS["worth"]) - WORDS["sizes"]
    return asks_money and bool(words & WORDS["units"]) and not words & money
