"""The checks, by topic. Each takes a query and yields what it suspects; none runs anything."""

from collections.abc import Callable, Iterable

from thoth_pipeline.checking.kinds import (
    aggregates,
    asked_aggregates,
    asked_columns,
    asked_figures,
    asked_filters,
    asked_groups,
    asked_rows,
    habits,
    joins,
    lines,
    links,
    namesakes,
    nulls,
    outer_joins,
    polymorphic,
    repeats,
    sentinels,
    subqueries,
    texts,
    ties,
    totals,
    types,
    values,
)
from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.suspicion import Suspicion

Check = Callable[[Query], Iterable[Suspicion]]
Checks = dict[str, tuple[Check, ...]]

OF_THE_SQL: Checks = {
    "nulls": (
        nulls.not_in_null,
        nulls.inequality_drops_nulls,
        nulls.none_is_not_less,
        nulls.open_end_dropped,
        nulls.equals_null,
        nulls.null_arithmetic,
        nulls.nulls_sorted_first,
        nulls.count_skips_nulls,
        nulls.average_skips_none,
    ),
    "joins": (
        repeats.fan_out,
        links.unknown_join,
        links.missing_join,
        outer_joins.outer_join_undone,
        outer_joins.count_over_outer_join,
        joins.inner_join_drops_rows,
        lines.partial_key,
        polymorphic.any_type,
        lines.parent_total_in_lines,
        subqueries.outer_column,
        subqueries.several_rows,
    ),
    "types": (
        types.integer_division,
        types.integer_average,
        types.range_ends,
        types.day_equals_moment,
        types.grouped_by_moment,
        texts.number_as_text,
        texts.number_against_text,
        texts.day_as_text,
    ),
    "aggregates": (
        aggregates.bare_column,
        aggregates.groups_of_one,
        aggregates.average_of_averages,
        aggregates.average_of_prices,
        aggregates.sum_of_distinct_counts,
        aggregates.distinct_amounts,
        namesakes.repeated_name,
        namesakes.repeated_label,
        namesakes.counted_names,
        namesakes.namesakes_in_a_window,
        ties.running_total_over_ties,
        ties.tie_for_first,
        aggregates.limit_without_order,
    ),
    "values": (
        values.unknown_literal,
        values.unknown_pattern,
        values.empty_column,
        values.spellings,
        sentinels.sentinel,
        links.or_before_and,
    ),
    "the tables' habits": (habits.habits, habits.unmerged_rows, totals.currency_of_a_parent),
}
OF_THE_QUESTION: Checks = {
    "the question": (
        asked_figures.other_year,
        asked_figures.other_month,
        asked_figures.other_number,
        asked_figures.other_comparison,
        asked_aggregates.other_aggregate,
        asked_aggregates.other_direction,
        asked_aggregates.other_order,
        asked_aggregates.counts_repeats,
        asked_groups.other_grouping,
        asked_groups.months_of_several_years,
        asked_groups.unasked_grouping,
        asked_rows.repeated_answers,
        asked_filters.missing_value,
        asked_filters.missing_negation,
        asked_filters.and_for_or,
        asked_filters.or_for_and,
        asked_rows.none_or_both,
        asked_columns.answers_with_its_filter,
        asked_columns.missing_column,
        asked_columns.other_outputs,
        asked_columns.missing_table,
        asked_rows.none_among_those_with_some,
        asked_columns.needless_join,
    ),
}
REFINED = ("fan_out", "unknown_join", "unknown_literal")
"""Findings of `check_sql` that a check here makes again, with a way to measure them."""
