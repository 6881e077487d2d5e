"""The `relationship_profile` asset: a graph, so that batches of tables can run side by side.

No data passes between its steps, so a team's I/O manager is never called. A batch leaves its
profiles where an interrupted scan would, and the last step resumes from there, so one process and
many give the same result.
"""

import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import dagster as dg

from thoth_pipeline.assets.declaration import BY_CONNECTION, explained, reuses
from thoth_pipeline.assets.diagram import joins_picture
from thoth_pipeline.assets.metadata import check_result, preview, seconds_since
from thoth_pipeline.assets.namespace import Namespace
from thoth_pipeline.assets.scan import scan_of_run
from thoth_pipeline.catalog.sentences import join_condition
from thoth_pipeline.joins.graph import broken_joins, effective_joins
from thoth_pipeline.model.joins import Join
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.history import HOLD_VALUES, data_alerts
from thoth_pipeline.scan_store.store import Scan, latest_scan, profile_version
from thoth_pipeline.scanning.batches import Progress, plan_batches, profile_batch
from thoth_pipeline.scanning.pipeline import enrich_latest
from thoth_pipeline.scanning.summary import Summary, summarize

EXACT_TAG = "thoth/exact"
"""On a run that reads every row, as `tht scan --exact` does."""
CHECKS = {
    "data_readable": "Every table and column could be profiled.",
    "declared_keys_hold": "No row breaks a declared foreign key.",
    "volume_is_usual": "No table was emptied, or lost or gained far more rows than usual.",
    "data_is_fresh": "No table has gone without new rows for longer than it usually does.",
    "nulls_are_usual": "No column has far more nulls than before.",
    "keys_still_hold": "No key has begun to repeat, and no join to lose its matches.",
    "categories_are_known": "No category came or went.",
}
ALERTS = {
    "volume_is_usual": ("table_emptied", "volume_dropped", "volume_jumped"),
    "data_is_fresh": ("data_stale",),
    "nulls_are_usual": ("nulls_jumped",),
    "keys_still_hold": ("key_broken",),
    "categories_are_known": HOLD_VALUES,
}
RETRY = dg.RetryPolicy(max_retries=2, delay=1, backoff=dg.Backoff.EXPONENTIAL)


def relationship_profile(space: Namespace) -> dg.AssetsDefinition:
    options = BY_CONNECTION.options(space, "relationship_profile", CHECKS)
    checks = {spec.get_python_identifier(): dg.Out() for spec in options["check_specs"]}
    waits = {"before": dg.In(dg.Nothing)}

    @dg.op(name=space.name("plan"), ins=waits, out=dg.DynamicOut(dg.Nothing))
    def plan(context: dg.OpExecutionContext) -> Iterator[dg.DynamicOutput[None]]:
        """One step for each batch; none where the last step is to do all the work itself."""
        with explained():
            count = space.project().connection(context.partition_key).settings.batches
        if count > 1 and not reuses(context):
            yield from (dg.DynamicOutput(None, str(number)) for number in range(count))

    @dg.op(name=space.name("batch"), ins=waits, out=dg.Out(dg.Nothing), retry_policy=RETRY)
    def batch(context: dg.OpExecutionContext) -> None:
        """Profile one batch of tables. Each batch has about as much to read as the others."""
        _profile_batch(context, space.project(), int(str(context.get_mapping_key())))

    @dg.op(name=space.name("find_joins"), ins=waits, out={"result": dg.Out(dg.Nothing), **checks})
    def find_joins(context: dg.OpExecutionContext) -> Iterator[Any]:
        """Profile what no batch has, find keys and joins, and store it all with the scan."""
        with explained():
            results = list(_find_joins(context, space.project()))
        yield from results

    @dg.graph_asset(
        ins={"scan": dg.AssetIn(space.key("scan"), dagster_type=dg.Nothing)},
        kinds={"duckdb"},
        **options,
    )
    def graph(scan: None) -> dict[str, Any]:
        """Each column's statistics, without personal values, and the joins that nobody declared."""
        outputs = find_joins(plan(scan).map(batch).collect())
        return dict(zip(find_joins.outs, outputs, strict=True))

    return graph


def _exact(context: dg.OpExecutionContext) -> bool:
    return context.run.tags.get(EXACT_TAG) == "true"


def _profile_batch(context: dg.OpExecutionContext, project: Project, number: int) -> None:
    connection = project.connection(context.partition_key)
    settings, exact = connection.settings, _exact(context)
    tables = latest_scan(project, connection.name).tables
    # However many workers there are, the warehouse sees `concurrency` queries at most.
    slot = project.lock_path(f"batch-{connection.name}-{number % settings.profile.concurrency}")
    for own in plan_batches(connection, tables, settings.batches, exact=exact)[number : number + 1]:
        with locked(slot):
            profile_batch(project, _one_query_at_a_time(connection), own, exact=exact)
        context.add_output_metadata({"tables": len(own)})


def _one_query_at_a_time(connection: Connection) -> Connection:
    profile = connection.settings.profile.model_copy(update={"concurrency": 1})
    return replace(connection, settings=connection.settings.model_copy(update={"profile": profile}))


def _find_joins(context: dg.OpExecutionContext, project: Project) -> Iterator[Any]:
    started = time.perf_counter()
    enrich = partial(enrich_latest, exact=_exact(context), progress=_log(context))
    stored = scan_of_run(context, project, enrich)
    batches = 1 if reuses(context) else project.connection(context.partition_key).settings.batches
    joins = effective_joins(project, context.partition_key, stored.tables, stored.relationships)
    summary = summarize(stored)
    metadata = _profile_metadata(stored, summary) | _join_metadata(stored, joins)
    metadata["diagram"] = joins_picture(stored, joins)
    version = dg.DataVersion(profile_version(stored))
    metadata |= {"seconds": seconds_since(started), "batches": batches}
    # An op has no other way to state its data version.
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        output = dg.Output(None, data_version=version, metadata=metadata)
    yield output
    yield check_result("data_readable", summary.warnings)
    broken = [
        f"{join_condition(join, stored.dialect)}: {join.orphan_rate:.2%} of its rows have no parent"
        for join in broken_joins(joins)
    ]
    yield check_result("declared_keys_hold", broken)
    alerts = data_alerts(project, project.connection(context.partition_key), stored)
    # Dagster keeps its results for good, so a later privacy mark could not take a value back.
    told = [a.model_copy(update={"detail": ""}) if a.kind in HOLD_VALUES else a for a in alerts]
    for name, kinds in ALERTS.items():
        yield check_result(name, [str(alert) for alert in told if alert.kind in kinds])


def _log(context: dg.OpExecutionContext) -> Progress:
    """A line in the run's log for each tenth of a stage."""
    logged = set()

    def log(stage: str, done: int, total: int) -> None:
        if (tenth := (stage, 10 * done // max(total, 1))) not in logged:
            logged.add(tenth)
            context.log.info(f"{stage}: {done:,} of {total:,}" if total > 1 else stage)

    return log


def _profile_metadata(stored: Scan, summary: Summary) -> dict[str, Any]:
    dialect = stored.dialect
    counted = stored.figures.head.tables if stored.figures else ()
    largest = sorted(counted, key=lambda table: -(table.row_count or 0))
    return {
        "rows": sum(table.row_count or 0 for table in counted),
        "exact_tables": summary.exact_tables,
        "sampled_tables": summary.sampled_tables,
        "unchanged_tables": summary.unchanged_tables,
        "oldest_figures": dg.MetadataValue.timestamp(summary.oldest_figures_at.timestamp()),
        "personal_columns": summary.personal_columns,
        "largest_tables": preview(
            {
                "table": t.table.display(dialect),
                "rows": t.row_count,
                "count": t.exactness,
                "read": f"{t.read_at or stored.header.extracted_at:%Y-%m-%d %H:%M}",
            }
            for t in largest
        ),
    }


def _join_metadata(stored: Scan, joins: list[Join]) -> dict[str, Any]:
    accepted = [join for join in joins if join.status == "accepted"]
    inferred = [join for join in joins if join.origin == "inferred"]
    found = (
        {
            "join": join_condition(j, stored.dialect),
            "status": j.status,
            "evidence": " ".join(j.evidence),
        }
        for j in sorted(inferred, key=lambda join: join.status != "review")
    )
    return {
        "declared_joins": sum(join.origin == "declared" for join in accepted),
        "inferred_joins": sum(join.origin == "inferred" for join in accepted),
        "joins_to_review": sum(join.status == "review" for join in joins),
        "joins_found": preview(found),
    }
