"""Whether a question's words ask for a flag that is set, or for one that is not."""

from collections.abc import Sequence

from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.linking.reading.language import ITALIAN
from thoth_pipeline.text.stemming import stems


def flag_agrees(said: Sequence[str], name: Sequence[str]) -> bool | None:
    """False for "unlocked" and `is_locked`, and for "taxable" and `non_taxable`.

    None if the words are only near in meaning, as opposites are too: "private" and `is_public`.
    """
    asked = [each for term in said for each in (term, *ITALIAN.translations(term))]
    own = [word.removeprefix("is") for word in name] + list(name)
    is_negative = sum(word in WORDS["negating"] - {"in"} for word in (*said, *name)) % 2 == 1
    pairs = [(a, b) for a in asked for b in own]
    if any(_negates(a, b) or _negates(b, a) for a, b in pairs):
        return is_negative
    is_named = "".join(said) in "".join(name) or any(_is_form_of(a, b) for a, b in pairs)
    return not is_negative if is_named else None


def _negates(word: str, other: str) -> bool:
    rests = (word.removeprefix(each) for each in WORDS["negating"] if word.startswith(each))
    # "Disabled" is the opposite of "enabled".
    return any(_is_form_of(rest, other) or _is_form_of(f"en{rest}", other) for rest in rests)


def _is_form_of(word: str, other: str) -> bool:
    return len(other) > 2 and any(map(str.__eq__, stems(word), stems(other)))
