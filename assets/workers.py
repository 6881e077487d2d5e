"""Scans on Celery workers, each started with `celery -A thoth_pipeline.assets.workers worker`."""

import os

from dagster_celery import celery_executor
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from thoth_pipeline.assets.instance import BROKER_VARIABLE

REDELIVER_VARIABLE = "THOTH_CELERY_REDELIVER_SECONDS"

# By the variable's name, so that a password in the URL reaches no run's configuration.
executor = celery_executor.configured(
    {"broker": {"env": BROKER_VARIABLE}, "backend": {"env": BROKER_VARIABLE}}, name="celery"
)

app = make_app({"broker": os.environ[BROKER_VARIABLE], "backend": os.environ[BROKER_VARIABLE]})
app.conf.update(
    # A step stays in the queue until it is done, so another worker takes over from a dead one.
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    broker_transport_options={"visibility_timeout": int(os.environ.get(REDELIVER_VARIABLE, 3600))},
    worker_prefetch_multiplier=1,
)
create_task(app)
