"""Adding an assistant's work to a source: labelled, and never in place of a person's."""

from collections.abc import Collection, Mapping
from typing import Any

from thoth_pipeline.knowledge_store.entry import ASSISTANT, fingerprint, key_for
from thoth_pipeline.knowledge_store.rewriting import (
    Draft,
    Fields,
    quoted,
    set_text,
    typed_key,
    update,
)
from thoth_pipeline.knowledge_store.source import PARTS, Item, Source, SourceColumn, identity
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.text.spelling import closest

_NOT_CONTENT = {"origin", "checksum", "descriptions", "format_version", *PARTS}


class Merge:
    """`draft` is the source's own file, read as `own`; `current` includes what imports add."""

    def __init__(self, draft: Draft, own: Source | None, current: Source | None) -> None:
        self._fields, self._own, self._current = draft.fields, own, current
        self.replaces = False
        """Whether an assistant's earlier work changed. If so, the write needs the revision."""

    def add(self, given: Source, typed: Mapping[str, Any]) -> None:
        """`typed` is `given` as it was sent, with any keys that are not understood."""
        self._head(given)
        self._describe(self._fields, given, self._current)
        for part in PARTS:
            known = {identity(item): item for item in getattr(self._current, part, ())}
            sent = typed.get(typed_key(typed, Source, part)) or ()
            for item, fields in zip(getattr(given, part), sent, strict=True):
                self._item(part, item, fields, known.get(identity(item)))

    def remove(self, names: Collection[str]) -> None:
        """Columns, measures and segments by name, and joins by their target."""
        items = [(part, item) for part in PARTS for item in getattr(self._own, part, ())]
        for name in {each.casefold(): each for each in names}.values():
            named = [(p, item) for p, item in items if _label(item).casefold() == name.casefold()]
            if not named:
                raise UnknownName("item", name, closest(name, (_label(i) for _, i in items)))
            for part, item in named:
                self._claim(item, f"{part}.{name}")
                if isinstance(item, SourceColumn) and item.descriptions.keys() - {ASSISTANT}:
                    raise Refused(f"A person described {name}, so only a person can remove it.")
                self._list(part).remove(self._stored(part, item))

    def _head(self, given: Source) -> None:
        head = given
        if current := self._current:
            stated: dict[str, object] = {"grain": given.grain or current.grain}
            if given.sql or given.table not in (None, current.table_name):
                stated |= {"table": given.table, "sql": given.sql}
            head = current.model_copy(update=stated)
            update(self._fields, Source, {"name": current.name})
            if _content(head) == _content(current):
                return
            only_adds_grain = _content(head.model_copy(update={"grain": ()})) == _content(current)
            if only_adds_grain and not _is_assistants(current):
                update(self._fields, Source, {"grain": list(head.grain)})
                return
            self._claim(current, "The table, sql or grain")
            for part in PARTS:
                for item in getattr(current, part):
                    self._claim(item, f"{part}.{_label(item)}, whose meaning this would change,")
        fields = {"name": head.name, "table": head.table, "sql": head.sql}
        update(self._fields, Source, fields | {"grain": list(head.grain) or None} | _label_of(head))

    def _item(self, part: str, item: Item, sent: Mapping[str, Any], known: Item | None) -> None:
        model = type(item)
        fields = {key_for(model, key): value for key, value in sent.items()}
        fields = {key: value for key, value in fields.items() if key not in _NOT_CONTENT}
        stored, said = self._stored(part, item), _said(item)
        changes = known is None or any(getattr(known, key) != said[key] for key in said)
        if changes and known:
            self._claim(known, f"{part}.{_label(item)}")
            fields = dict.fromkeys(said) | fields
            item = known.model_copy(update=dict(said, descriptions=_texts(item)))
        describes = isinstance(item, SourceColumn) and _new_text(item, known)
        if stored is None and (changes or describes):
            self._list(part).append(stored := quoted({} if changes else {"name": _label(item)}))
            stored.fa.set_block_style()
        if stored is not None:
            if changes:
                update(stored, model, {**fields, **_label_of(item)})
            self._describe(stored, item, known)

    def _describe(self, fields: Fields, given: Source | Item, known: Source | Item | None) -> None:
        if text := _new_text(given, known):
            self.replaces |= ASSISTANT in _texts(known)
            set_text(fields, typed_key(fields, type(given), "descriptions"), ASSISTANT, text)

    def _claim(self, known: Source | Item, what: str) -> None:
        if not _is_assistants(known):
            raise Refused(
                f"{what} was written or edited by a person, or imported, and an assistant never "
                "replaces that. Add yours under another name, or ask a person to change it."
            )
        self.replaces = True

    def _list(self, part: str) -> list[Any]:
        key = typed_key(self._fields, Source, part)
        if self._fields.get(key) is None:
            self._fields[key] = []
        items: list[Any] = self._fields[key]
        return items

    def _stored(self, part: str, item: Item) -> Any:
        """The item's mapping in the file, if it is there."""
        stored = self._fields.get(typed_key(self._fields, Source, part)) or ()
        return next((f for f in stored if identity(item.model_validate(f)) == identity(item)), None)


def _said(item: Item) -> dict[str, Any]:
    """A formula is given whole: a measure that comes without its filter no longer has one."""
    whole = item.model_dump(include={"filter", "relationship"})
    return whole | item.model_dump(exclude_unset=True, exclude=_NOT_CONTENT)


def _texts(described: Source | Item | None) -> dict[str, str]:
    return getattr(described, "descriptions", {})


def _new_text(given: Source | Item, known: Source | Item | None) -> str | None:
    """The first description that is new, whichever origin the assistant claims for it."""
    return next(
        (text for text in _texts(given).values() if text not in _texts(known).values()), None
    )


def _label(item: Item) -> str:
    return str(getattr(item, "name", None) or getattr(item, "to", ""))


def _content(item: Source | Item) -> str:
    return item.model_dump_json(exclude=_NOT_CONTENT, exclude_none=True)


def _label_of(item: Source | Item) -> dict[str, str]:
    return {"origin": ASSISTANT, "checksum": fingerprint(_content(item))}


def _is_assistants(item: Source | Item) -> bool:
    return item.origin == ASSISTANT and item.checksum == fingerprint(_content(item))
