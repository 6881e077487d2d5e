"""Trino."""

from thoth_pipeline.sql.dialects.base import Dialect, ascii_lower

DIALECT = Dialect(
    name="trino",
    sqlglot_name="trino",
    json_text="json_extract_scalar({column}, {path})",
    name_parts=3,
    fold_unquoted=str.lower,
    sure_name_key=ascii_lower,  # beyond ASCII, Java folds in its own ways
    current_schema="current_schema",
    current_catalog="current_catalog",
    own_names=(
        *("current_catalog", "current_path", "current_schema"),
        *("$bucket", "$file_modified_time", "$file_size", "$path"),
    ),
    lambdas=True,
    values_columns=("_col", 0),
    average_is_rounded=True,  # that of decimals
    describes_tables=True,
)
