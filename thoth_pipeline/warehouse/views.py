"""A digest of what each view computes. Its text is never stored, because it can hold literals."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from thoth_pipeline.model.names import TableRef

PART = re.compile(r'"[^"]+"|`[^`]+`|\[[^]]+\]|[\w$]+')
NAME_OR_STRING = re.compile(rf"'[^']*'|((?:{PART.pattern})(?:\.(?:{PART.pattern}))*)")


def view_digests(definitions: Mapping[TableRef, str | None]) -> dict[TableRef, str]:
    """Each covers the views that it reads too. A text that the role may not see gets none."""
    texts = {view: text for view, text in definitions.items() if text}
    spelled: dict[tuple[str, ...], list[TableRef]] = defaultdict(list)
    for view in texts:
        schema, name = (view.db or "main").casefold(), view.name.casefold()
        spelled[(name,)].append(view)
        spelled[schema, name].append(view)
    reads = {
        view: {each for name in _names(text) for each in spelled.get(name, ())}
        for view, text in texts.items()
    }
    own = {view: _digest(text) for view, text in texts.items()}
    return {
        view: _digest(own[view] + "".join(sorted(own[each] for each in _reached(view, reads))))
        for view in texts
    }


def _names(sql: str) -> Iterator[tuple[str, ...]]:
    """The last two parts of every name. Parsing thousands of views would take minutes."""
    for name in filter(None, set(NAME_OR_STRING.findall(sql.casefold()))):
        parts = ".".join(part.strip('"`[]') for part in PART.findall(name))
        yield tuple(parts.split(".")[-2:])  # BigQuery may quote a whole path as one


def _reached(view: TableRef, reads: dict[TableRef, set[TableRef]]) -> set[TableRef]:
    reached, newest = {view}, {view}
    while newest := set().union(*(reads[each] for each in newest)) - reached:
        reached |= newest
    return reached


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
