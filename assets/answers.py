"""An asset for each named answer, downstream of the tables that it reads, and what refreshes it."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, cast

import dagster as dg

from thoth_pipeline.assets.connection_sensor import UNFINISHED, finished_load
from thoth_pipeline.assets.declaration import Events, explained, reuses
from thoth_pipeline.assets.instance import REUSE_TAG
from thoth_pipeline.assets.jobs import AssetJob
from thoth_pipeline.assets.metadata import preview
from thoth_pipeline.assets.namespace import Namespace
from thoth_pipeline.assets.review import AS_SIGNED, as_signed, datamart_metadata, written_datamart
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import file_state
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.serving import addresses
from thoth_pipeline.project.settings.delivery import AnswerSettings
from thoth_pipeline.project.versions import content_version
from thoth_pipeline.review.answers.datamart import current_datamart
from thoth_pipeline.review.answers.named import session_named
from thoth_pipeline.review.answers.publishing import publish
from thoth_pipeline.review.answers.release import releases
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.scan_store.store import list_scans
from thoth_pipeline.warehouse.registry import open_warehouse

DELIVERY = "delivery"
"""In a materialization's metadata: a hash of which rows went where."""


def answer_definitions(space: Namespace, project: Project) -> dg.Definitions:
    answers = project.config.answers
    if not answers:
        return dg.Definitions()
    assets = {name: _asset(space, project, name) for name in answers}
    job = dg.define_asset_job(
        space.name("refresh_answers"),
        dg.AssetSelection.assets(*assets.values()),
        description="Run the signed SQL of named answers again, and publish their rows.",
        executor_def=dg.in_process_executor,
    )
    upstream = {name: set(asset.dependency_keys) for name, asset in assets.items()}
    return dg.Definitions(
        assets=list(assets.values()),
        jobs=[job],
        schedules=[_schedule(space, job, n, each) for n, each in answers.items() if each.schedule],
        sensors=[_sensor(space, job, upstream)],
    )


def _key(space: Namespace, name: str) -> dg.AssetKey:
    return dg.AssetKey([*space.prefix, "answers", name])


def _tables_read(state: State) -> list[str]:
    approval = state.sql_approval
    return list(approval.relies_on.columns) if approval and approval.relies_on else []


def _table_keys(space: Namespace, session: Session, state: State) -> Iterator[dg.AssetKey]:
    """From files that are in git, so that a deployment needs no scan and no secret to load."""
    nodes = load_hints(session.project, session.connection).dbt_nodes
    for parts in map(split_name, _tables_read(state)):
        fitting = (n for t, n in nodes.items() if [t.catalog, t.db, t.name][-len(parts) :] == parts)
        own = (re.sub(r"[^\w-]", "_", part) for part in (session.connection, *parts))
        node = next(fitting, None)
        yield dg.AssetKey(node.asset_key if node else [*space.prefix, "tables", *own])


def _asset(space: Namespace, project: Project, name: str) -> dg.AssetsDefinition:
    key, description = _key(space, name), None
    upstream = set(map(dg.AssetKey.from_user_string, project.config.answers[name].after))
    with suppress(ThothError):  # its run fails with this cause, and all else still loads
        session = session_named(project, name)
        state = session.state()
        description = state.question.text
        upstream = upstream or set(_table_keys(space, session, state))

    @dg.asset(
        key=key,
        description=description,
        deps=upstream,
        group_name=space.name("answers"),
        kinds={"sql"},
        check_specs=[dg.AssetCheckSpec("as_signed", asset=key, description=AS_SIGNED)],
    )
    def answer(context: dg.AssetExecutionContext) -> Events:
        with explained():
            yield from _deliver(context, space.project(), name)

    return answer


def _deliver(context: dg.AssetExecutionContext, project: Project, name: str) -> Events:
    started, session = time.perf_counter(), session_named(project, name)
    if (phase := session.state().phase) != DONE:
        raise Refused(f"The answer {name} is not signed: its session is in {phase}.")
    written = yield from written_datamart(session, reuse=reuses(context))
    delivery = _delivery(session, session.state(), name)
    published = publish(project, name) if project.config.answers[name].publish else []
    yield dg.MaterializeResult(
        data_version=dg.DataVersion(written.provenance.parquet_sha256),
        check_results=[as_signed(session)],
        metadata={
            **datamart_metadata(written, started),
            "published": preview({"to": p.destination, "as": p.location} for p in published),
            "page": dg.MetadataValue.url(f"{addresses(project).page}/answers/{session.id}"),
            DELIVERY: delivery,
        },
    )


def _delivery(session: Session, state: State, name: str) -> str:
    config, datamart = session.project.config, current_datamart(session, state)
    places = [config.destinations[each] for each in config.answers[name].publish]
    rows = (datamart.provenance.id, datamart.state) if datamart else None
    # A secret hashes as asterisks, so the urls are added, less the parts that may hold a password.
    urls = [re.sub(r"//.*@|\?.*", "", place.url.get_secret_value()) for place in places]
    return content_version([session.id, rows, *places, *urls])


def _schedule(
    space: Namespace, job: AssetJob, name: str, settings: AnswerSettings
) -> dg.ScheduleDefinition:
    @dg.schedule(
        **space.schedule(f"answer_{name}_schedule", running=True),
        description=f"Refreshes and publishes {name}.",
        job=job,
        cron_schedule=cast(str, settings.schedule),
        execution_timezone=settings.timezone,
    )
    def schedule() -> dg.RunRequest:
        return dg.RunRequest(asset_selection=[_key(space, name)])

    return schedule


def _sensor(
    space: Namespace, job: AssetJob, upstream: dict[str, set[dg.AssetKey]]
) -> dg.SensorDefinition:
    @dg.sensor(
        name=space.name("answer_sensor"),
        description="Refreshes an answer whose tables changed, and publishes one with new rows.",
        job=job,
        minimum_interval_seconds=30,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def tick(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        project, instance = space.project(), context.instance
        running = instance.get_runs(dg.RunsFilter(statuses=UNFINISHED))
        cursor: dict[str, dict[str, Any]] = json.loads(context.cursor or "{}")
        requests: list[dg.RunRequest] = []
        for name in sorted(upstream.keys() & project.config.answers.keys()):
            key, seen = _key(space, name), cursor.setdefault(name, {})
            if any(
                key in run.asset_selection if run.asset_selection else run.job_name == job.name
                for run in running
            ):
                continue
            try:
                load = finished_load(instance, upstream[name], running)
                requests += _due(session_named(project, name), key, load, seen, instance)
            except ThothError as error:
                context.log.warning(f"{name}: {error}")
        return dg.SensorResult(requests, cursor=json.dumps(cursor))

    return tick


def _due(
    session: Session,
    key: dg.AssetKey,
    load: int,
    seen: dict[str, Any],
    instance: dg.DagsterInstance,
) -> Iterator[dg.RunRequest]:
    """The run keys keep a run that fails from being asked for again on every tick."""
    project, state, name = session.project, session.state(), key.path[-1]
    if state.phase != DONE:
        return
    if project.config.answers[name].on_change and _changed(session, state, load, seen):
        yield dg.RunRequest(
            f"{name} load {seen['load']} scan {seen['scan']}", asset_selection=[key]
        )
        return
    event, delivery = (
        instance.get_latest_materialization_event(key),
        _delivery(session, state, name),
    )
    shown = event and event.asset_materialization
    if not (shown and getattr(shown.metadata.get(DELIVERY), "value", None) == delivery):
        mends = [
            *releases(state).values(),
            *map(file_state, (project.config_path, project.root / ".env")),
        ]
        run_key = f"{name} {delivery} {content_version(mends)}"
        yield dg.RunRequest(run_key, asset_selection=[key], tags={REUSE_TAG: "true"})


def _changed(session: Session, state: State, load: int, seen: dict[str, Any]) -> bool:
    """Since `seen`, which is brought up to date.

    The warehouse is asked once for each scan. Asking on every tick would keep a paid one awake,
    and PostgreSQL only tells whether anything at all was written, our own publication included.
    """
    changed: bool = load > seen.get("load", 0)
    scans = list_scans(session.project, session.connection)
    if (scan := scans[-1].sync_id if scans else None) != seen.get("scan"):
        proof = _proof_of_rows(session, state)
        changed = changed or proof is None or proof != seen.get("proof")
        seen["proof"] = proof
    seen.update(load=max(load, seen.get("load", 0)), scan=scan)
    return changed


def _proof_of_rows(session: Session, state: State) -> str | None:
    """The same for as long as its tables are unchanged. None if the engine cannot tell."""
    tables = list(map(session.catalog().table, _tables_read(state)))
    with closing(open_warehouse(session.project.connection(session.connection))) as warehouse:
        tokens = warehouse.change_tokens(tables)
    proofs = [tokens.get(table.ref) for table in tables]
    return content_version(proofs) if all(proofs) else None
