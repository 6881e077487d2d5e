"""The columns of UNION, INTERSECT and EXCEPT."""

from sqlglot import exp

from thoth_pipeline.sql.tracing.relations import Field, Relation, merge, wide_field


def combine(operation: exp.SetOperation, left: Relation, right: Relation) -> Relation:
    uses = left.uses | right.uses
    if isinstance(operation, exp.Except):
        fields = left.fields
        uses |= merge([left.row, right.row]).as_use().uses
    elif left.unnamed or right.unnamed:
        anything = merge([left.row, right.row])
        fields = [*(each._replace(value=anything) for each in left.fields), wide_field(anything)]
        fields = fields[:-1] if left.unnamed or not operation.args.get("by_name") else fields
    elif operation.args.get("by_name"):
        fields = _by_name(left, right)
    elif len(left.fields) == len(right.fields):
        fields = list(map(_stacked, left.fields, right.fields))
    else:  # the engine will refuse it, unless the scan is out of date
        anything = merge([left.row, right.row])._replace(traced=False)
        fields = [each._replace(value=anything) for each in left.fields]
    arms = _arms(operation, left, right)
    if not operation.args.get("distinct"):
        return Relation(fields, uses, arms=arms)
    compared = merge(each.value for each in fields).as_use()
    return Relation(fields, uses | compared.uses, arms=arms, rows="distinct")


def _arms(operation: exp.SetOperation, left: Relation, right: Relation) -> tuple[Relation, ...]:
    if not isinstance(operation, exp.Union):
        return left.arms if len(left.arms) == 1 else (left,)
    # Rows from which duplicates were removed stay one arm, unless this removes them again.
    is_whole = not left.arms or (left.rows == "distinct" and not operation.args.get("distinct"))
    return (left, right) if is_whole else (*left.arms, right)


def _stacked(upper: Field, lower: Field) -> Field:
    if upper.value == lower.value:
        return upper
    return upper._replace(value=merge([upper.value, lower.value]))


def _by_name(left: Relation, right: Relation) -> list[Field]:
    fields = list(left.fields)
    for each in right.fields:
        if (at := left.positions.get(each.key or each.name.lower())) is None:
            fields.append(each)
        else:
            fields[at] = _stacked(fields[at], each)
    # Engines differ on which columns BY NAME keeps, so their names are checked against the result.
    return [each._replace(starred=True) for each in fields]
