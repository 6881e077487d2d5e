"""Reading a field of JSON or of a struct: `payload->>'plan'`, `s.plan`, `s['plan']`."""

import re

from sqlglot import exp

_EXTRACTS = (exp.JSONExtract, exp.JSONExtractScalar, exp.JSONBExtract, exp.JSONBExtractScalar)
_TYPE = exp.DataType.Type
_KEEPS_KEYS = (_TYPE.JSON, _TYPE.JSONB, _TYPE.VARIANT, _TYPE.TEXT, _TYPE.VARCHAR)
_TAKE_A_PATH = {
    *("json_extract", "json_extract_string", "json_extract_scalar", "json_value", "json_query"),
    "jsonb_path_query",
}
_TAKE_KEYS = {"json_extract_path_text", "jsonb_extract_path_text", "jsonextract"}
_KEY = r'\.(?:([^\W\d]\w*)|"([^"\\*]+)")'
_PLAIN_PATH = re.compile(rf"\$(?:{_KEY}|\[(?:\d+|\*)\])*")
SHAPE_FUNCTIONS = {
    *("json_keys", "json_object_keys", "jsonb_object_keys", "object_keys", "map_keys"),
    *("json_type", "json_typeof", "jsonb_typeof", "typeof", "json_valid", "json_length"),
    *("json_array_length", "jsonb_array_length", "array_length", "array_size", "cardinality"),
}
"""They tell a document's form, and none of its values."""


def field_read(node: exp.Expr) -> tuple[exp.Expr, tuple[str, ...]] | None:
    """The document that a node reads from, and the keys that it follows, without array positions.

    None if it does anything else, or if the keys are not written out.
    """
    if isinstance(node, _EXTRACTS):
        extras = set(filter(node.args.get, ("option", "on_condition")))
        paths = list(map(_path, (node.expression, *node.expressions)))
        if isinstance(node, exp.JSONBExtract | exp.JSONBExtractScalar):
            paths = [_listed_path(node.expression)]
        is_one = not node.expressions and not extras  # several paths give an array of results
        return (node.this, paths[0]) if is_one and paths[0] is not None else None
    if isinstance(node, exp.Anonymous) and not isinstance(node.parent, exp.Dot):
        return _call(node.name.lower(), node.expressions)
    if isinstance(node, exp.Bracket) and len(node.expressions) == 1:
        index = node.expressions[0]
        if isinstance(index, exp.Literal):
            return node.this, (index.name,) if index.is_string else ()
    if isinstance(node, exp.Dot | exp.StructExtract):
        name = node.expression
        if isinstance(name, exp.Identifier) or name.is_string:
            return node.this, (name.name,)
    if isinstance(node, exp.Cast) and node.to.is_type(*_KEEPS_KEYS):
        return node.this, ()
    return (node.this, ()) if isinstance(node, exp.ParseJSON) else None


def _call(name: str, arguments: list[exp.Expr]) -> tuple[exp.Expr, tuple[str, ...]] | None:
    """`json_extract(payload, '$.plan')` and `jsonb_extract_path_text(payload, 'plan')`."""
    texts = [each.name for each in arguments[1:] if each.is_string]
    if not texts or len(texts) != len(arguments) - 1:
        return None
    if name == "jsonextract" and texts.pop() != "Nullable(String)":  # ClickHouse's ends in a type
        return None
    if name in _TAKE_KEYS and not any(re.search(r'[.\[":]', text) for text in texts):
        return arguments[0], tuple(key for key in texts if not key.lstrip("-").isdecimal())
    if name in _TAKE_A_PATH and len(texts) == 1 and _PLAIN_PATH.fullmatch(texts[0]):
        return arguments[0], tuple(a or b for a, b in re.findall(_KEY, texts[0]))
    return None


def _path(node: exp.Expr | None) -> tuple[str, ...] | None:
    if isinstance(node, exp.Literal):
        return None if node.name.startswith(("$", "/")) else (node.name,) * node.is_string
    if not isinstance(node, exp.JSONPath):
        return None
    keys = []
    for part in node.expressions:
        if isinstance(part, exp.JSONPathKey) and isinstance(part.this, str):
            keys.append(part.this)
        elif not isinstance(part, exp.JSONPathRoot) and not _is_position(part):
            return None
    return tuple(keys)


def _is_position(part: exp.Expr) -> bool:
    return isinstance(part, exp.JSONPathSubscript) and isinstance(
        part.this, int | exp.JSONPathWildcard
    )


def _listed_path(node: exp.Expr) -> tuple[str, ...] | None:
    """PostgreSQL's `'{customer,0,name}'`."""
    if not node.is_string or any(each in node.name for each in '"\\'):
        return None
    keys = (each.strip() for each in node.name.strip("{} ").split(","))
    return tuple(key for key in keys if key and not key.lstrip("-").isdecimal())
