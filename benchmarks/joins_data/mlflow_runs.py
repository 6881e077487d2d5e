"""Track some runs and register some models with MLflow: TARGET."""

import random
import sys

from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, InputTag

random.seed(0)
client = MlflowClient(f"sqlite:///{sys.argv[1]}")
for number in range(6):
    experiment = client.create_experiment(f"experiment {number}", tags={"team": str(number % 2)})
    registered = client.create_registered_model(f"model{number}", tags={"task": "churn"}).name
    for _ in range(random.randint(2, 7)):
        run = client.create_run(experiment, tags={"trial": "yes"}).info.run_id
        client.log_param(run, "depth", random.randint(1, 9))
        rows = Dataset(f"rows{random.randrange(3)}", "digest", "local", "{}")
        client.log_inputs(run, [DatasetInput(rows, [InputTag("use", "training")])])
        model = client.create_logged_model(
            experiment, source_run_id=run, params={"size": "9"}, tags={"kind": "tree"}
        )
        for step in range(3):
            client.log_metric(run, "loss", random.random(), step=step, model_id=model.model_id)
        version = client.create_model_version(registered, "file", run, tags={"checked": "no"})
        client.set_registered_model_alias(registered, "newest_one", version.version)
