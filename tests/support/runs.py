"""Reading what a Dagster run showed."""


def materialized(run):
    """By asset name, in order."""
    events = run.get_asset_materialization_events()
    return {event.asset_key.path[-1]: event.materialization for event in events}


def shown(run, asset, entry):
    value = materialized(run)[asset].metadata[entry]
    return [row.data for row in value.records] if hasattr(value, "records") else value.value


def versions(run):
    return {name: each.tags["dagster/data_version"] for name, each in materialized(run).items()}


def failed_checks(run):
    """By check name, the problems that it names first."""
    checks = run.get_asset_check_evaluations()
    return {each.check_name: each.metadata["first"].value for each in checks if not each.passed}


def failure(run):
    (event,) = run.get_step_failure_events()
    return event.step_failure_data.error.to_string()
