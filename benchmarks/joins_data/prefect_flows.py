"""Deploy and run some flows with Prefect, in the database under $PREFECT_HOME."""

from prefect import flow, get_client, task
from prefect.artifacts import create_markdown_artifact
from prefect.blocks.system import Secret
from prefect.client.schemas.actions import DeploymentScheduleCreate, WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule


@task(log_prints=True)
def square(number):
    create_markdown_artifact(str(number**2), key=f"square-{number}")


@flow
def inner():
    square(9)


@flow
def outer(count):
    for number in range(count):
        square(number)
    inner()


for number in range(8):
    named = outer.with_options(name=f"flow {number % 4}")
    named(number % 3 + 1)
    Secret(value=str(number)).save(f"secret-{number}")
    with get_client(sync_client=True) as client:
        pool = client.create_work_pool(WorkPoolCreate(name=f"pool {number}", type="process"))
        nightly = DeploymentScheduleCreate(schedule=CronSchedule(cron="0 1 * * *"), active=False)
        deployment = client.create_deployment(
            client.create_flow(named),
            f"nightly {number}",
            schedules=[nightly],
            work_pool_name=pool.name,
        )
        client.create_flow_run_from_deployment(deployment)
