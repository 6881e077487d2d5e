"""Masking in a file that no scan has judged, such as an export from another tool."""

import csv
import io
import re
from contextlib import suppress
from functools import lru_cache

from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.detection.documents import leaves, personal_paths
from thoth_pipeline.privacy.detection.identifying import by_phrase
from thoth_pipeline.privacy.detection.value_shapes import without_shapes
from thoth_pipeline.privacy.masking.documents import MASK

JUDGED_ROWS = 1_000
_DELIMITERS = {"csv": ",", "tsv": "\t"}
_MEMBER = re.compile(r'("([\w -]{2,60})"\s*:\s*)"(?:[^"\\\n]|\\.)+"')
_SETTING = re.compile(r"^([ \t-]*([\w.-]{2,60})[ \t]*[:=][ \t]*)[^\s{\[|>].*", re.MULTILINE)


@lru_cache(maxsize=1)  # a long file is read a part at a time
def masked_text(name: str, text: str) -> str:
    """Without personal shapes, the values of personal keys, or a table's personal columns."""
    stem, _, suffix = name.rpartition("/")[2].rpartition(".")
    if delimiter := _DELIMITERS.get(suffix.lower()):
        with suppress(csv.Error):
            text = _masked_table(stem, text, delimiter)
    text = _MEMBER.sub(lambda m: f'{m[1]}"{MASK}"' if by_phrase(m[2]) else m[0], text)
    # Elsewhere, `email: The address that they gave` describes a column.
    text = _SETTING.sub(lambda m: m[1] + MASK if by_phrase(m[2]) == "secret" else m[0], text)
    return without_shapes(text, MASK)


def _masked_table(name: str, text: str, delimiter: str) -> str:
    first = text.partition("\n")[0]
    delimiter = max(delimiter, ";", key=first.count)  # as spreadsheets save it in much of Europe
    headers, *rows = [*csv.reader(io.StringIO(text), delimiter=delimiter)] or [[]]
    judged = [{h: c for h, c in zip(headers, row, strict=False) if c} for row in rows[:JUDGED_ROWS]]
    personal = personal_paths(Table(name=name), "data", leaves(judged), by_spread=True)
    hidden = {at for at, header in enumerate(headers) if (header,) in personal}
    if not hidden:
        return text
    shown = ([MASK if c and at in hidden else c for at, c in enumerate(row)] for row in rows)
    csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(
        [headers, *shown]
    )
    return out.getvalue()
