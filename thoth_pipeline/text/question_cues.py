"""What the words of a question say about the query that answers it, in English and Italian."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

from thoth_pipeline.text.glossary import in_english, in_italian, italian_lead
from thoth_pipeline.text.stemming import stems
from thoth_pipeline.text.word_lists import (
    CODES,
    ENGLISH_STOP_WORDS,
    IDENTIFIERS,
    ITALIAN_STOP_WORDS,
    word_set,
)
from thoth_pipeline.text.words import fold, words

MAX_LENGTH = 2000
Cue = str
"""A regular expression for whole words, in lower case and without accents."""

KNOWN_ONLY = (
    r"(?:known|recorded)(?! to| as)|where (?:it is|both are) \w+|that have both"
    r"|not[oi]|registrat[oaie]"
)
WITH_NONE = (
    r"(?:includ\w+|even|also|counting) (?:\w+ ){0,5}(?:no|none|zero|0|without|never|not|nothing)"
    r"|if any|if (?:there is|they have|it has) \w+|whether or not|or not"
    r"|(?:zero|0) (?:for|if|where|when)|show\w* (?:a )?(?:zero|0)"
    r"|(?:anche|compres[ie]|inclus[ie]) (?:\w+ ){0,4}(?:senza|non|zero)"
)
OR_NONE = r"or (?:none|no \w+|nothing|without)|o (?:senza|nessun\w*)"
WITH_SOME = (
    r"(?:who|that|which) (?:\w+ ){1,2}(?:one|any|some)|(?:with|ha\w+) (?:at least one|any)"
    r"|almeno una?"
)
AMONG_THOSE = r"^(?:of|among|out of) (?:the|those|our|all) (?:\w+ ){0,2}(?:that|who|which|with)"
HAVING = r"with|have|has|had|used?|gave|got|that|who|which|where|when|con|hanno|che"
WERE_SO = (
    r"(?:were|was|are) (?!there|placed|made|opened|created|received|sent|recorded|issued|booked)"
    r"\w+(?:ed|en)"
)
"""A passive that filters rows: "were discounted" does, and "were placed" does not."""
LISTED = r"catalog\w*|listed|known|existing|still in|matching|recogni[sz]ed|a catalogo"
REGARDLESS = r"or not|whether|regardless|no matter|o meno"
PER_UNIT = r"per (?:unit|item|piece|pezzo|unita)|weighted|ponderat[oa]"
WEIGHTED_BY = r"weighted by|(?:over|across) all|per|ponderat[oa] per"
TIES = r"ties?|tied|joint\w*|pari merito"
ONE_MOMENT = (
    r"now|currently|today|at present|as of|at the end of|on hand|in stock|are in|is in"
    r"|(?:do|does|did) (?:\w+ ){1,3}(?:hold|owe|keep)|attualmente|oggi|a fine"
)
OVER_A_PERIOD = r"so far|to date|since|until|cumulat\w+|ever|finora"
THING_DAYS = r"(?:many|total|of) [a-z]+(?<!s) (?:days|nights)"
"""Asks to add up a daily level on purpose, as in "how many bed days"."""
EVERYTHING = (
    r"all|every|overall|whole|entire|add up|adds up|in total|grand|company|altogether|including"
    r"|tutt[ioae]|complessiv[oaie]|inter[oa]"
)
OVERALL = r"overall|weighted|blended|across all|in total|as a whole|complessiv[oaie]|ponderat[oa]"
ABOUT_NAMES = (
    r"(?:each|per|by|same|common|frequent|popular|distinct|different|unique|many|share an?|which)"
    r" (?:\w+ )?(?:sur|first|last)?(?:names?|titles?)|namesakes?|per (?:nome|cognome)|omonimi"
)
WHETHER_ANY = r"^(?:(?:is|are|was|were) there|(?:do|does|did|ha\w+|are|is) (?:we )?any|ci sono)"
ANY_ROWS = r"any|some|sample|examples?|a few|esempi[o]?|qualche|alcun[ie]"
NOW = r"now|current\w*|today|at present|latest|ora|oggi|attual\w+|corrent[ei]"
EVEN_DELETED = r"ever|all time|taken down|mai"
COPIES = r"duplicat\w+|cop(?:y|ies)|rows?|loaded|loads?|righe"
AT_A_TIME = (
    r"as of|(?:end|start|beginning) of"
    r"|(?:active|open|valid|held|employed) (?:\w+ ){0,3}(?:in|on|during)"
)
AT_THAT_TIME = r"when|at (?:the|that) time|back then|quando|all epoca|al momento"
SHARE = r"(?:what|which) (?:share|percent\w*|fraction|proportion)|percentage of|che percentuale"
SUM_OF_MONEY = r"how much|total (?:\w+ )?(?:value|revenue|spend|cost|sales)|quanto"
FOR_EACH = r"each|for every|per ciascuna?|per ogni"
GROUPED_BY = rf"{FOR_EACH}|by|per|which"
PAID_IN = r"(?:made|paid|billed|priced|invoiced|were|was|pagat[oaie]) in"
THE_EXTREME = (
    r"the (?:highest|largest|biggest|greatest|maximum|most|lowest|smallest|minimum|least|fewest)"
)
BY_DAY = r"(?:each|per|by|every|which) (?:day|date)|daily|(?:al|per|ogni) giorno"
EACH_OF = r"each|per|(?<!ed )(?<!order )(?<!sort )by|grouped by|ogni"
AND_EACH_OF = rf"(?:{EACH_OF}) \w+ (?:and|e)"
HAS_NOT = (
    r"(?:(?:who|that|which|do|does|did|have|has|had|is|are|was|were) )+(?:not|no|never)"
    r"|(?:do|does|did|have|has|is|are)n t|with no|without any|non ha(?:nno)?"
)
MORE = r"(?:more|greater|higher|larger|bigger|longer|heavier|later) (?:\w+ ){0,2}than|above|after"
LESS = r"(?:less|fewer|lower|smaller|shorter|lighter|earlier) (?:\w+ ){0,2}than|below|before"
NAMES_ASKED = r"(?<!with )(?:the|their) (?:\w+ )?names?|names? of|nom[ei] d\w+"
IDS_ASKED = r"(?:is|are|find|list|show|return|give|me) (?:the|all|their) (?:\w+ )?ids?"
DESCENDING = r"descending|desc|decreasing order|reversed? (?:alphabetical|order)|decrescente"
ASCENDING = r"ascending|increasing order|alphabetic\w*|crescente"
TALLIES = word_set(
    "n num number count cnt total qty quantity units amount nr numero quantita pezzi"
)
"""A column with one of these words may say how many things its row stands for."""
BOTH = r"both|shared by|in common|entramb[ie]"
SEVERAL = rf"{GROUPED_BY}|every|all|different|respective\w*|their|ciascuna?|ogni|\w+ly"
FIRST_DAY = r"1|first(?! quarter| half)|start|beginning|primo(?! trimestre| semestre)|inizio"
STILL_THERE = r"current\w*|active|live|existing|remaining|still|attiv[ie]|attual\w+"
INCLUSIVE = r"includ\w+|counting|even|whether|regardless|or|compres[ie]|anche"
HAS_NONE = r"(?:do|does|did|have|has|had) (?:not|no)|\w+n t (?:have|own)|never|without|mai|senza"
UNCLEAR_DIRECTION = r"first|fastest|slowest|ascending|descending|best|worst|rarest"
RANKS = word_set("rank ranking position place standing priority")
"""In a column with one of these words, the "highest" is the lowest number: rank 1."""
TIME_UNITS = {
    word: listed[0]
    for listed in map(
        str.split, ("day giorno", "week settimana", "month mese", "quarter trimestre", "year anno")
    )
    for word in listed
}
EVERYDAY = word_set("""
    yes true false none other total average new first last high low full current number count list
    name type open order time day month year good best top back show find use used made place
""")
"""Words too common to be taken for a stored value, even if a column holds them."""
PAST = (
    r"ever|history|historic\w*|changes?|changed|versions?|revis\w+|previous\w*|past|former\w*|been|times"
    r"|over time|at (?:any|some) (?:time|point)|moved|periods?|records?|rows?|first|original\w*"
    r"|mai|storic[oaih]e?|cambi\w*|versioni|precedent[ei]"
)
WHOLE_UNITS = r"whole|full|complete[d]?|round\w* down|bands?|buckets?|decades?|inter[ie]|fasc[ei]a?"
RATIO = r"share|percent\w*|ratio|rate|fraction|proportion|average|quota|media|rapporto|tasso"
AVERAGE = r"average[sd]?|avg|mean|typical\w*|medi[oae]|mediamente"
MEDIAN = r"median[ao]?"
TOTAL = r"totals?|sum|combined|altogether|how much|total[ei]|somma|complessiv[oaie]"
COUNT = r"how many|numbers? of|count|quant[ie]|numero di"
HIGHEST = (
    r"highest|largest|biggest|greatest|maximum|max|(?<!at )most(?! recent\w*)|top|best|longest"
    r"|heaviest|massim[oa]|maggiore?|piu (?:alt|grand|vendut)\w+|miglior[ei]"
)
LOWEST = (
    r"lowest|smallest|minimum|min|(?<!at )least|fewest|bottom|worst|shortest|cheapest|lightest"
    r"|minim[oa]|minore?|piu (?:bass|piccol)\w+|peggior[ei]"
)
LATEST = r"latest|newest|most recent\w*|piu recent[ei]"
EARLIEST = r"earliest"
DISTINCT = r"distinct\w*|different|unique|divers[ie]|distint[ie]|unic[ih]e?"
UNWEIGHTED = r"unweighted|equally|equal weight|simple average|typical|non ponderat[oa]"
NEGATION = (
    r"not|no|never|without|none|neither|nor|except|excluding|other than|apart from|\w+n t"
    r"|non|senza|mai|nessun[oa]?|tranne"
)
BEFORE = r"before|prior|until|till|earlier|up to|by|to|prima|fino|entro"
AFTER = r"after|later|beyond|dopo"
COMPARED_IN_TIME = (
    r"previous|prior|before|after|since|until|last|next|growth|grow|change|compared?|versus|vs"
    r"|earlier|later|from|between|through|as of|by the|end of|start of|fiscal|financial|season"
    r"|precedente|prima|dopo|dal|fino|rispetto|crescita|tra|fra"
)
_QUOTED = re.compile(r"""(?<!\w)["'“‘]([^"'”’]{1,80})["'”’](?!\w)""")
_CAPITALIZED = re.compile(r"(?<=[a-z] )[A-Z]\w+(?: [A-Z]\w+)*")
_ABSENT = "(?:unknown|empty|missing|blank|null|unset|unrecorded)"
_PLURAL = re.compile(r"[^su]s$|^(?:people|staff|children|men|women)$")
_FILLERS = ENGLISH_STOP_WORDS | ITALIAN_STOP_WORDS - {"state"} | IDENTIFIERS | CODES


class Question:
    """A question's text, searched for cues and names. It is falsy if it has no words."""

    def __init__(self, text: str) -> None:
        self.typed = text[:MAX_LENGTH]
        self.text = fold(self.typed)
        self.words = words(self.text)
        self.plain = " ".join(self.words)
        self._said: dict[Cue, bool] = {}

    def __bool__(self) -> bool:
        return bool(self.words)

    @cached_property
    def is_italian(self) -> bool:
        return italian_lead(self.words) > 0

    @property
    def quoted(self) -> list[str]:
        return _QUOTED.findall(self.typed)

    @property
    def capitalized(self) -> list[str]:
        """The runs of capitalized words that start no sentence."""
        return [] if self.typed.istitle() else _CAPITALIZED.findall(self.typed)

    def says(self, cue: Cue) -> bool:
        if cue not in self._said:
            self._said[cue] = bool(self.found(cue))
        return self._said[cue]

    def found(self, cue: Cue) -> list[re.Match[str]]:
        return list(re.finditer(rf"\b(?:{cue})\b", self.plain)) if self else []

    @cached_property
    def _stems(self) -> set[tuple[int, str]]:
        own = [each for each in self.words if each not in ENGLISH_STOP_WORDS]  # "are" is no `area`
        return _stemmed([*own, *run_together(own)])

    def has(self, word: str) -> bool:
        return not self._stems.isdisjoint(_readings(word))

    def touches(self, name: str) -> bool:
        """Whether it has any of the words of a table's or a column's name."""
        return any(map(self.has, telling_words(name)))

    def names(self, name: str) -> bool:
        """Whether it has all the words of a table's or a column's name."""
        own = telling_words(name)
        return bool(own) and all(map(self.has, own))

    def after(self, cue: Cue, length: int = 3) -> list[list[str]]:
        """The words that follow each occurrence of the cue, up to the first that names nothing."""
        phrases = []
        for match in self.found(cue):
            rest = [*self.plain[match.end() :].split()[:length], "of"]
            phrases.append(rest[: next(at for at, w in enumerate(rest) if w in _FILLERS)])
        return list(filter(None, phrases))

    def before(self, cue: Cue) -> list[str]:
        """The word that stands before each occurrence of the cue."""
        return [w for each in self.found(cue) for w in self.plain[: each.start()].split()[-1:]]

    def head(self, phrase: list[str]) -> str:
        """The noun that a phrase is about: `tickets` of "support tickets remain open"."""
        if self.is_italian:
            return phrase[0]
        is_plural = [*map(_PLURAL.search, phrase), None]
        ends = (at for at in range(len(phrase)) if is_plural[at] and not is_plural[at + 1])
        return phrase[next(ends, -1)]

    def counts(self, name: str) -> bool:
        """Whether it asks to count the thing: "how many support tickets" counts `tickets`."""
        phrases = self.after(rf"(?:{COUNT})(?: (?:of )?(?:our|the|{DISTINCT}))?")
        nouns = [*map(self.head, phrases), *("".join(each) for each in phrases)]
        return share_a_word(nouns, telling_words(name)[-1:])

    def asks_for_a_value(self, column: str) -> bool:
        """Whether it wants only rows that have a value: "with a promo code other than STAFF"."""
        some = "(?:one|any) of (?:the|our)|an?|some|any|another|una?"
        phrases = self.after(rf"(?:with|ha\w+|us\w+|con|hanno) (?:{some})(?! {_ABSENT})")
        is_named = any(share_a_word(each[:2], telling_words(column)) for each in phrases)
        return is_named or self.says(KNOWN_ONLY)


def telling_words(name: str) -> list[str]:
    """The words of a name that carry its meaning: only `promo` of `is_promo_code`."""
    return [each for each in words(name) if each not in _FILLERS]


def run_together(listed: list[str]) -> list[str]:
    """Each two neighbours as one word, since Django calls a device role `devicerole`."""
    return [one + other for one, other in pairwise(listed)]


def share_a_word(some: Iterable[str], others: Iterable[str]) -> bool:
    return not _stemmed(some).isdisjoint(_stemmed(others))


def _stemmed(listed: Iterable[str]) -> set[tuple[int, str]]:
    return {each for word in listed for each in _readings(word)}


@lru_cache(maxsize=1 << 14)
def _readings(word: str) -> frozenset[tuple[int, str]]:
    """The stems of a word and of its English translations, so that "invoices" finds `fatture`.

    A word that is English too, such as `state`, is not translated.
    """
    is_english = word in ENGLISH_STOP_WORDS or in_italian(word)
    meanings = (word, *(() if is_english else in_english(word)))
    return frozenset(each for meaning in meanings for each in enumerate(stems(meaning)))
